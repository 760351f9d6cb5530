# Whether tall and sharded fits lose accuracy, and whether they find signals
# that only all the rows show. Errors are mean squared sines; `scaled` ones are
# times n / (p - d), which is constant when the error falls as 1 / n.
source("inst/bench/tall-common.R")

# Uneven shards of rows that are sorted by the signal.
sharded_fit <- function(sim) {
  sorted <- order(sim$x %*% sim$basis[, 1L])
  cuts <- nrow(sim$x) * c(0.001, 0.02, 0.1, 0.4)
  shards <- split(sorted, findInterval(seq_along(sorted), cuts))
  ngca_shards(shards, function(rows) sim$x[rows, ], 2)
}

scaled_errors <- function(signal, n, runs, p = 20) {
  errors <- rowMeans(vapply(seq_len(runs), function(run) {
    sim <- seeded_case(signal, n, p, run)
    fit <- ngca(sim$x, 2)
    both <- c(latent_error(sim, fit), latent_error(sim, sharded_fit(sim)))
    c(both * n / (p - 2), nobs(fit) * sum(diag(fit$covariance)) / 2)
  }, numeric(3)))
  data.frame(
    signal = signal, n = n, runs = runs, scaled = errors[[1L]],
    reported = errors[[3L]], shards_over_pooled = errors[[2L]] / errors[[1L]]
  )
}

signals <- c("mixture", "super", "t5", "ring", "sub", "exponential")
save_results(timed = FALSE, name = "tall-accuracy", do.call(rbind, Map(
  scaled_errors, rep(signals, each = 3L), c(1e4, 1e5, 1e6), c(20L, 20L, 5L)
)))

weak_signals <- list(
  "t, 30 df" = function(n) stats::rt(n, 30),
  "0.05% at 4 sd" = function(n) stats::rnorm(n) + 4 * (seq_len(n) <= n / 2000),
  "0.05% at 6 sd" = function(n) stats::rnorm(n) + 6 * (seq_len(n) <= n / 2000),
  "none" = stats::rnorm
)

# The signals take turns in the first column of one matrix of noise. The fit
# ignores mixing, so none is applied.
weak_run <- function(signal, x) {
  x[, 1L] <- weak_signals[[signal]](nrow(x))
  fit <- ngca(x)
  data.frame(
    signal = signal, d_right = fit$d == (signal != "none"),
    error = 1 - sum(stats::cor(x[, 1L], predict(fit))^2)
  )
}

weak_runs <- function(n, p, runs) {
  results <- do.call(rbind, lapply(seq_len(runs), function(run) {
    set.seed(run)
    x <- matrix(stats::rnorm(n * p), n)
    do.call(rbind, lapply(names(weak_signals), weak_run, x))
  }))
  means <- stats::aggregate(cbind(d_right, error) ~ signal, results, mean)
  means$error[means$signal == "none"] <- NA
  cbind(n = n, p = p, runs = runs, means)
}

save_results(
  rbind(weak_runs(1e5, 20, 40L), weak_runs(1e6, 50, 5L)), "tall-weak",
  timed = FALSE
)
