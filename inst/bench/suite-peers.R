# The outside peers' errors on the second suite. Takes about 20 minutes.
source("inst/bench/common.R")
source("inst/bench/suite.R")
source("inst/bench/peers.R")

runs <- 20L
results <- lapply(names(second_suite), function(name) {
  errors <- vapply(seq_len(runs), function(run) {
    sim <- with(second_suite[[name]], seeded_case(signal, n, p, run))
    vapply(names(peer_runs), peer_error, numeric(1), sim)
  }, numeric(length(peer_runs)))
  message(name, ": ", toString(signif(apply(errors, 1L, stats::median), 3L)))
  data.frame(
    signal = name, peer = names(peer_runs), runs = runs,
    median_error = apply(errors, 1L, stats::median),
    failed = rowMeans(errors == 1)
  )
})
save_results(do.call(rbind, results), "suite-peers", timed = FALSE)
