# How often ngca_dim() is right, on both suites and in pure noise.
source("inst/bench/common.R")
source("inst/bench/suite.R")

choices <- function(suite, name, signal, n, p, runs) {
  excess <- vapply(seq_len(runs), function(run) {
    sim <- seeded_case(signal, n, p, run)
    ngca_dim(sim$x)$d - if (suite == "noise") 0L else sim$d
  }, numeric(1))
  data.frame(
    suite, signal = name, n, p, runs, too_few = mean(excess < 0),
    right = mean(excess == 0), too_many = mean(excess > 0)
  )
}

sizes <- expand.grid(n = c(100, 1000, 10000, 1e5), p = c(3, 10, 50))
sizes$runs <- pmax(40, pmin(400, 2e7 %/% (sizes$n * sizes$p)))
results <- c(
  lapply(signal_names, function(s) choices("ten", s, s, 1000, 10, 100)),
  lapply(signal_names, function(s) choices("large n", s, s, 1e5, 10, 10)),
  Map(function(name, cell) {
    choices("second", name, cell$signal, cell$n, cell$p, 20)
  }, names(second_suite), second_suite),
  Map(
    choices, "noise", "Gaussian", list(stats::rnorm), sizes$n, sizes$p,
    sizes$runs
  )
)
save_results(do.call(rbind, results), "dimension", timed = FALSE)
