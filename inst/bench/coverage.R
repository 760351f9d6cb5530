# How often 95% regions and intervals cover the truth.
#
#   Rscript inst/bench/coverage.R <method> <n> <p> <runs>     the ten signals
#   Rscript inst/bench/coverage.R tall|shards <n> <p> <runs>  fits by passes
#   Rscript inst/bench/coverage.R suite <runs>                the second suite
#
# Each call replaces its own rows of the results. `default` counts every data
# set, and `wald` and `confint` those whose search succeeded (error under 0.3).
# The method "chosen" is the default one with d chosen from the data, and a
# wrong d counts as a miss for `default` and as a failed search.
source("inst/bench/common.R")
source("inst/bench/suite.R")

arguments <- commandArgs(trailingOnly = TRUE)
method <- arguments[[1L]]
numbers <- as.integer(arguments[-1L])
runs <- numbers[[length(numbers)]]

# The earlier data sets are those of data-raw/score-allowance.R.
first_run <- 1001L

rare_cluster <- function(share, distance) {
  function(n) stats::rnorm(n) + distance * (stats::runif(n) < share)
}

tall_signals <- c(ngca:::named_signals[c("t5", "sub", "exponential")], list(
  "0.1% at 5 sd" = rare_cluster(0.001, 5),
  "0.03% at 6 sd" = rare_cluster(0.0003, 6),
  "t, 30 df" = function(n) stats::rt(n, 30),
  "two groups and t, 25 df" = function(n) {
    cbind(bimodal(n, 4), stats::rt(n, 25))
  }
))

at_given_size <- function(signals) {
  lapply(signals, function(signal) {
    list(signal = signal, n = numbers[[1L]], p = numbers[[2L]])
  })
}

cells <- switch(method,
  suite = Filter(function(cell) cell$n <= 1000, second_suite),
  tall = ,
  shards = at_given_size(tall_signals),
  at_given_size(setNames(nm = signal_names))
)

uneven_shards <- function(n) {
  split(seq_len(n), findInterval(seq_len(n), n * c(0.01, 0.1, 0.4)))
}

fit_by_method <- function(sim) {
  switch(method,
    chosen = ngca(sim$x),
    suite = ,
    tall = ngca(sim$x, sim$d),
    shards = ngca_shards(
      uneven_shards(nrow(sim$x)), function(rows) sim$x[rows, ], sim$d
    ),
    ngca(sim$x, sim$d, method)
  )
}

interval_covers <- function(fit, sim) {
  inner <- crossprod(sim$basis, cov(sim$x))
  target <- c(sim$basis %*% solve(inner %*% sim$basis, inner %*% coef(fit)))
  limits <- confint(fit, axes = FALSE)
  mean(limits[, 1L] <= target & target <= limits[, 2L])
}

one_run <- function(run, cell) {
  # Shards have data sets of their own, as their fits are nearly the tall ones.
  if (method == "shards") run <- run + runs
  sim <- seeded_case(cell$signal, cell$n, cell$p, run)
  fit <- suppressWarnings(fit_by_method(sim))
  found <- c(succeeded = 0, exact = NA, default = 0, wald = NA, confint = NA)
  if (fit$d != sim$d) {
    return(found)
  }
  wald <- in_region(ngca_region(fit, type = "wald"), sim$basis)
  # An exact region holds what the exact test accepts, and the test alone spares
  # the survey of the region's edge.
  exact <- ngca:::default_region_type(fit) == "exact"
  default <- if (exact) ngca_test(fit, sim$basis)$p.value > 0.05 else wald
  found[c("exact", "default")] <- c(exact, default)
  if (latent_error(sim, fit) < 0.3) {
    found[c("succeeded", "wald", "confint")] <-
      c(1, wald, interval_covers(fit, sim))
  }
  found
}

results <- do.call(rbind, Map(function(signal, cell) {
  found <- vapply(seq(first_run, length.out = runs), one_run, numeric(5), cell)
  data.frame(
    method, cell[c("n", "p")], runs, signal, t(rowMeans(found, na.rm = TRUE))
  )
}, names(cells), cells))

path <- "inst/bench/results/coverage.csv"
if (file.exists(path)) {
  old <- read.csv(path)
  key <- function(rows) paste(rows$method, rows$n, rows$p)
  results <- rbind(old[!key(old) %in% key(results), ], results)
}
results <- results[order(results$p, -results$n, results$method), ]
save_results(results, "coverage", timed = FALSE)
