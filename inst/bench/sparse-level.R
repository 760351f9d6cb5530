# Error rates around `sparse = TRUE`: how often it finds signal in noise, and
# the coverage of 95% regions when half the rows choose the variables and the
# other half fit them. Takes a few minutes.
source("inst/bench/common.R")
source("inst/bench/sparse-cases.R")

false_signal <- function(n, p, runs = 100) {
  found <- vapply(seq_len(runs), function(run) {
    set.seed(run)
    ngca(matrix(rnorm(n * p), n), sparse = TRUE)$d > 0
  }, NA)
  data.frame(measure = "signal in noise", n, p, runs, share = mean(found))
}

# A split that misses a variable counts as not covering.
split_coverage <- function(signal, n = 2000, p = 200, runs = 300) {
  covered <- vapply(seq_len(runs), function(run) {
    case <- sparse_case(signal, n, p, run)
    first <- seq_len(n / 2)
    chosen <- ngca(case$x[first, ], 2, sparse = TRUE)$sparse$variables
    if (!all(case$variables %in% chosen)) {
      return(FALSE)
    }
    truth <- qr.solve(case$x[, chosen], case$signal)
    in_region(ngca_region(ngca(case$x[-first, chosen], 2)), truth)
  }, NA)
  measure <- paste("split coverage,", signal)
  data.frame(measure, n, p, runs, share = mean(covered))
}

save_results(name = "sparse-level", timed = FALSE, rbind(
  false_signal(50, 10), false_signal(1000, 5), false_signal(500, 50),
  false_signal(100, 1000, 40), false_signal(1000, 300, 40),
  split_coverage("exponential"), split_coverage("super_sub")
))
