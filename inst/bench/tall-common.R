# What the benchmarks of large data share.
source("inst/bench/common.R")

# Megabytes beyond those in use before, at R's peak while `run` works.
peak_megabytes <- function(run) {
  before <- sum(gc(reset = TRUE)[, 2L])
  run()
  after <- gc()
  sum(after[, ncol(after)]) - before
}

# The largest resident size of this process so far, on Linux.
resident_megabytes <- function() {
  line <- grep("^VmHWM", readLines("/proc/self/status"), value = TRUE)
  as.double(gsub("[^0-9]", "", line)) / 1024
}

# `signal` in the first columns, then Gaussian noise, all mixed.
hidden_in_noise <- function(signal, p) {
  ngca::ngca_sim(function(n) as.matrix(signal), NROW(signal), p)
}
