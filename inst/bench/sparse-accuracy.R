# How far in p `sparse = TRUE` follows each signal at n = 1000, and its gain on
# the dense fit at p = 50. Takes about 15 minutes.
source("inst/bench/common.R")
source("inst/bench/sparse-cases.R")

measure_run <- function(run, signal, p, rotated) {
  case <- sparse_case(signal, 1000, p, run, rotated)
  fit <- suppressWarnings(ngca(case$x, 2, sparse = TRUE))
  dense <- if (p == 50) suppressWarnings(ngca(case$x, 2))
  c(
    error = score_error(case, fit),
    dense = if (p == 50) score_error(case, dense) else NA,
    exact = setequal(fit$sparse$variables, case$variables)
  )
}

measure <- function(signal, p, rotated, runs) {
  found <- vapply(seq_len(runs), measure_run, numeric(3), signal, p, rotated)
  data.frame(
    signal, p, rotated, runs,
    recovered = sum(found["error", ] < 0.05),
    exact_variables = sum(found["exact", ]),
    median_error = median(found["error", ]),
    dense_error = median(found["dense", ])
  )
}

cells <- merge(data.frame(signal = signal_names), data.frame(
  p = c(50, 2000, 2000, 20000), rotated = c(FALSE, FALSE, TRUE, FALSE),
  runs = c(10, 10, 5, 3)
))
results <- do.call(rbind, do.call(Map, c(measure, cells)))
save_results(results, "sparse-accuracy", timed = FALSE)
