# A matrix of more than 2^31 cells. It holds whole numbers, and needs 9 GB.
source("inst/bench/tall-common.R")

n <- 4.4e7
p <- 50L
set.seed(1)
x <- matrix(0L, n, p)
# Distant stretches of one stream serve as independent columns.
noise <- as.integer(1e6 * stats::rnorm(n + 1e3 * p))
for (j in seq_len(p - 1L)) x[, j] <- noise[(1e3 * j + 1):(1e3 * j + n)]
x[, p] <- as.integer(1e6 * stats::rgamma(n, 4)) + x[, 1L]
rm(noise)

fit <- NULL
seconds <- system.time({
  megabytes <- peak_megabytes(function() fit <<- ngca(x, 1))
})[["elapsed"]]
error <- 1 - stats::cor(predict(fit)[, 1L], x[, p] - x[, 1L])^2
save_results(data.frame(
  n = n, p = p, seconds = seconds, error = error,
  extra_memory_share = megabytes / (4 * n * p / 2^20)
), "tall-huge")
