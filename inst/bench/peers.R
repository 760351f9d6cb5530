# Outside estimators, each as a function of x and d that gives a basis. ICA
# gives p components, and the d of most negentropy are kept.

least_gaussian <- function(x, unmixing, d) {
  strength <- ngca:::marginal_evidence(scale(x %*% unmixing))
  unmixing[, order(-strength)[seq_len(d)], drop = FALSE]
}

peer_runs <- list(
  fastICA = function(x, d) {
    fit <- fastICA::fastICA(x, ncol(x), method = "C")
    fit$K %*% fit$W
  },
  fICA = function(x, d) t(fICA::adapt_fICA(x)$W),
  ProDenICA = function(x, d) {
    whitener <- solve(chol(stats::cov(x)))
    whitener %*% ProDenICA::ProDenICA(scale(x, scale = FALSE) %*% whitener)$W
  },
  NGPP = function(x, d) t(ICtest::NGPP(x, d)$W)
)

# A peer that stops with an error scores 1.
peer_error <- function(peer, sim) {
  tryCatch(
    {
      unmixing <- suppressWarnings(peer_runs[[peer]](sim$x, sim$d))
      latent_error(sim, least_gaussian(sim$x, unmixing, sim$d))
    },
    error = function(failure) 1
  )
}
