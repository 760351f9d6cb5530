# The default estimator's errors on both suites, against the best peer in each
# cell. results/ten-peers.csv holds eight peers' median errors on runs 1 to 20
# of the ten signals; suite-peers.R measures four on the second suite.
source("inst/bench/common.R")
source("inst/bench/suite.R")

errors_of <- function(signal, n, p, runs, method = "efficient") {
  vapply(runs, function(run) {
    sim <- seeded_case(signal, n, p, run)
    latent_error(sim, suppressWarnings(ngca(sim$x, sim$d, method)))
  }, numeric(1))
}

best_peer <- function(peers) {
  best <- peers[which.min(peers$median_error), ]
  data.frame(best_peer = best$peer, peer_error = best$median_error)
}

geometric_mean <- function(x) exp(mean(log(x)))

peers <- utils::read.csv("inst/bench/results/ten-peers.csv")
cells <- expand.grid(
  signal = signal_names, p = c(10L, 30L), stringsAsFactors = FALSE
)
ten <- do.call(rbind, Map(function(signal, p) {
  fresh <- errors_of(signal, 1000, p, 101:150)
  data.frame(
    signal, p, best_peer(peers[peers$signal == signal & peers$p == p, ]),
    error = stats::median(errors_of(signal, 1000, p, 1:20)),
    fresh_error = stats::median(fresh), fresh_failed = mean(fresh > 0.3)
  )
}, cells$signal, cells$p))
save_results(ten, "accuracy", timed = FALSE)
print(sapply(ten[c("error", "fresh_error")] / ten$peer_error, geometric_mean))

peers <- utils::read.csv("inst/bench/results/suite-peers.csv")
second <- do.call(rbind, Map(function(signal, cell) {
  errors <- function(method) {
    errors_of(cell$signal, cell$n, cell$p, 1:20, method)
  }
  ours <- errors("efficient")
  data.frame(
    signal, d = NCOL(cell$signal(50)), cell[c("n", "p")],
    best_peer(peers[peers$signal == signal, ]),
    mipp_error = stats::median(errors("mipp")), error = stats::median(ours),
    failed = mean(ours > 0.3)
  )
}, names(second_suite), second_suite))
save_results(second, "suite-accuracy", timed = FALSE)
