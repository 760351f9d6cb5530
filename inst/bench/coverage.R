# How often 95% regions and intervals cover the truth, on the ten signals.
#
#   Rscript inst/bench/coverage.R <method> <n> <p> <runs>
#
# Each call replaces its own rows of the results. `default` counts every data
# set, and `wald` and `confint` those whose search succeeded (error under 0.3).
# The method "chosen" is the default one with d chosen from the data, and a
# wrong d counts as a miss for `default` and as a failed search.
source("inst/bench/common.R")

arguments <- commandArgs(trailingOnly = TRUE)
method <- arguments[[1L]]
sizes <- setNames(as.integer(arguments[2:4]), c("n", "p", "runs"))

# An exact region holds what the exact test accepts, and the test alone spares
# the survey of the region's edge.
default_covers <- function(fit, sim, exact) {
  if (exact) {
    ngca_test(fit, sim$basis)$p.value > 0.05
  } else {
    in_region(ngca_region(fit, type = "wald"), sim$basis)
  }
}

interval_covers <- function(fit, sim) {
  inner <- crossprod(sim$basis, cov(sim$x))
  target <- c(sim$basis %*% solve(inner %*% sim$basis, inner %*% coef(fit)))
  limits <- confint(fit, axes = FALSE)
  mean(limits[, 1L] <= target & target <= limits[, 2L])
}

one_run <- function(run, signal) {
  sim <- seeded_case(signal, sizes[["n"]], sizes[["p"]], run)
  fit <- suppressWarnings(
    if (method == "chosen") ngca(sim$x) else ngca(sim$x, 2L, method)
  )
  found <- c(succeeded = 0, exact = NA, default = 0, wald = NA, confint = NA)
  if (fit$d == 2L) {
    exact <- ngca:::default_region_type(fit) == "exact"
    found[c("exact", "default")] <- c(exact, default_covers(fit, sim, exact))
  }
  if (fit$d == 2L && latent_error(sim, fit) < 0.3) {
    found[c("succeeded", "wald", "confint")] <- c(
      1, default_covers(fit, sim, FALSE), interval_covers(fit, sim)
    )
  }
  found
}

results <- do.call(rbind, lapply(signal_names, function(signal) {
  found <- vapply(seq_len(sizes[["runs"]]), one_run, numeric(5), signal)
  data.frame(method, t(sizes), signal, t(rowMeans(found, na.rm = TRUE)))
}))

path <- "inst/bench/results/coverage.csv"
if (file.exists(path)) {
  old <- read.csv(path)
  same <- old$method == method & old$n == sizes[["n"]] & old$p == sizes[["p"]]
  results <- rbind(old[!same, ], results)
}
results <- results[order(results$p, -results$n, results$method), ]
save_results(results, "coverage", timed = FALSE)
