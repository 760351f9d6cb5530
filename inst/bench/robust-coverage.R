# The coverage of 95% intervals and regions of each type when the rest is not
# Gaussian, or d is too small. The target is the first variable, by symmetry.
source("inst/bench/common.R")

n <- 500L
runs <- 100L

with_rest <- function(rest) {
  within <- rnorm(n)
  signal <- sample(c(-3, 3), n, TRUE) + within
  cbind(signal, rest(matrix(rnorm(3L * n), n), within), deparse.level = 0L)
}

rests <- list(
  gaussian = function(z, within) z,
  unequal_spread = function(z, within) z * sqrt(1 + within^2),
  missed_component = function(z, within) cbind(z[, -1L], runif(n))
)

one_run <- function(run, rest, method) {
  set.seed(run)
  x <- with_rest(rests[[rest]])
  truth <- c(1, 0, 0, 0)
  fit <- ngca(x, 1L, method, start = truth)
  types <- c("model", "sandwich", "bootstrap")
  intervals <- vapply(types, function(type) {
    limits <- confint(fit, 2:4, type = type, replicates = 50L, axes = FALSE)
    mean(limits[, 1L] < 0 & limits[, 2L] > 0)
  }, 0)
  regions <- list(
    ngca_region(fit, covariance = "model"),
    ngca_region(fit, covariance = "sandwich"),
    ngca_region(fit, type = "bootstrap", replicates = 50L)
  )
  c(intervals, setNames(
    vapply(regions, in_region, NA, truth), paste0("region_", types)
  ))
}

cells <- expand.grid(
  rest = names(rests), method = c("efficient", "chf"), stringsAsFactors = FALSE
)
found <- Map(function(rest, method) {
  rowMeans(vapply(seq_len(runs), one_run, numeric(6), rest, method))
}, cells$rest, cells$method)
results <- data.frame(cells, n, runs, do.call(rbind, unname(found)))
save_results(results, "robust-coverage", timed = FALSE)
