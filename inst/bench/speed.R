# Seconds for a default fit beside the outside peers, on both suites. ProDenICA
# takes seconds, so it is timed once a cell, and on a few cells only.
source("inst/bench/common.R")
source("inst/bench/suite.R")
source("inst/bench/peers.R")

# Errors are timed below, so a missing peer must stop the run here.
for (peer in c("fastICA", "ICtest", "ProDenICA")) loadNamespace(peer)

time_cell <- function(name, signal, n, p, slow_peer) {
  sims <- lapply(1:3, function(run) seeded_case(signal, n, p, run))
  on_all <- function(run) {
    # NGPP often gives up with an error; it is timed until then.
    function() {
      for (sim in sims) try(suppressWarnings(run(sim$x, sim$d)), silent = TRUE)
    }
  }
  runs <- c(
    ngca = ngca, choosing_d = function(x, d) ngca(x),
    peer_runs[c("fastICA", "NGPP")]
  )
  seconds <- time_side_by_side(lapply(runs, on_all), 3L, at_least = 0.01)
  slow <- function() peer_runs$ProDenICA(sims[[1L]]$x)
  data.frame(
    signal = name, n, p, t(seconds / length(sims)),
    ProDenICA = if (slow_peer) seconds_per_call(slow) else NA_real_
  )
}

invisible(time_cell("warm-up", "mixture", 200, 4, TRUE))
cells <- expand.grid(
  signal = signal_names, p = c(10, 30), stringsAsFactors = FALSE
)
slow_cells <- c(
  "t5", "sub", "uniform", "helix", "switches", "volatile", "blocks"
)
results <- c(
  Map(function(signal, p) {
    time_cell(signal, signal, 1000, p, signal %in% slow_cells)
  }, cells$signal, cells$p),
  Map(function(name, cell) {
    time_cell(name, cell$signal, cell$n, cell$p, name %in% slow_cells)
  }, names(second_suite), second_suite)
)
save_results(do.call(rbind, results), "speed")
