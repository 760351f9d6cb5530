# Every method's errors at its defaults: the ten signals at n = 1000, and a few
# at other n, p and d. Takes about 15 minutes. Methods named on the command line
# are run alone, and replace only their own rows.
source("inst/bench/common.R")

methods <- commandArgs(trailingOnly = TRUE)
if (length(methods) == 0L) methods <- names(ngca:::estimators())
few <- c("mixture", "super", "sub", "super_sub", "no_kurtosis")
design <- function(signal, n, p, d, runs) data.frame(signal, n, p, d, runs)
cells <- rbind(
  design(signal_names, 1000, 10, 2, 50),
  design(signal_names, 1000, 30, 2, 20),
  design(few, 200, 4, 2, 10),
  design(few, 5000, 10, 2, 10),
  design(few, 1000, 10, 1, 10),
  design(few, 1000, 10, 4, 10)
)

# The first d columns of independent copies of a two-dimensional signal.
resized <- function(signal, d) {
  draw <- ngca:::named_signals[[signal]]
  function(n) {
    copies <- replicate(ceiling(d / 2), draw(n), simplify = FALSE)
    do.call(cbind, copies)[, seq_len(d)]
  }
}

measure <- function(signal, n, p, d, runs, method) {
  if (method == "sdp" && p > 10) runs <- 5
  errors <- vapply(seq_len(runs), function(run) {
    sim <- seeded_case(resized(signal, d), n, p, run)
    latent_error(sim, suppressWarnings(ngca(sim$x, d, method)))
  }, numeric(1))
  data.frame(
    method, signal, n, p, d, runs,
    median_error = median(errors), share_failed = mean(errors > 0.3)
  )
}

cells <- merge(cells, data.frame(method = methods))
results <- do.call(rbind, do.call(Map, c(measure, cells)))
old <- read.csv("inst/bench/results/methods-accuracy.csv")
results <- rbind(old[!old$method %in% methods, ], results)
save_results(results, "methods-accuracy", timed = FALSE)
