# The time of `sparse = TRUE` with d = 2, as n and p grow.
source("inst/bench/common.R")
source("inst/bench/sparse-cases.R")

measure <- function(signal, n, p) {
  case <- sparse_case(signal, n, p, 1)
  seconds <- system.time(fit <- ngca(case$x, 2, sparse = TRUE))[["elapsed"]]
  data.frame(signal, n, p, seconds, error = score_error(case, fit))
}

save_results(name = "sparse-speed", rbind(
  measure("exponential", 1000, 50),
  measure("exponential", 1000, 500),
  measure("exponential", 1000, 2000),
  measure("super_sub", 1000, 2000),
  measure("exponential", 1000, 20000),
  measure("exponential", 10000, 2000),
  measure("exponential", 100000, 50)
))
