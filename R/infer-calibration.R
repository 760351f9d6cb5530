# Small-sample corrections to a fit's D. Their constants come from simulations
# over many signals and sizes, and none is set for one signal. Each correction
# fades as n grows if the score is smooth.

# Means over distinct pairs of whitened, slightly blurred scores fall short of
# the curvature by a few times 1/n, unless M is so near its own noise that the
# search has flattered it by as much.
finite_curvature <- function(curvature, n) {
  parts <- eigen(n * curvature, symmetric = TRUE)
  size <- abs(parts$values)
  parts$vectors %*% ((size + 3 * size / (size + 30)) / n * t(parts$vectors))
}

chf_covariance <- function(moments, n, q, moments_known) {
  moments$curvature <- finite_curvature(moments$curvature, n)
  chf_factor(moments, q, moments_known) / n
}

# A linear step understates an axis's error in these cases, which a sharp edge
# meets at any n.
score_widening <- function(fit) {
  u <- product(fit$sample, fit$frame)
  h <- score_values(fit$score, u)$value
  jacobians <- score_jacobians(fit$score, u)
  slopes <- vapply(seq_len(fit$d), function(k) jacobians[, k, k], u[, 1L])
  variance <- fit$size * diag(fit$covariance)
  # The score bends within the error: its power at the fitted projections is
  # below that at the leave-one-out ones, which is about 1 / variance.
  bend <- pmin(pmax(-log(colMeans(h^2) * variance), 0), 1)
  # Few rows carry the slope, and the q free directions can exploit them.
  slope_rows <- fit$size * colMeans(slopes)^2 / (colMeans(slopes^2) + 1e-300)
  few <- sqrt(fit$rank - fit$d) / pmax(slope_rows, 10)
  # The axis barely stands out, so noise had a say in which peak was found.
  evidence <- pmax(fit$size * negentropy(u), fit$evidence$evidence[fit$d], 7,
    na.rm = TRUE
  )
  # Within a few nats of the cutoff, that peak may be partly noise's own.
  margin <- (fit$evidence$evidence - fit$evidence$cutoff)[seq_len(fit$d)]
  doubt <- exp(-pmax(margin, 0, na.rm = TRUE) / 5)
  (1 + 0.9 * bend + 3 * few + (12 / evidence)^3) * (1 + 2 * doubt)
}
