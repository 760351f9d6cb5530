# Wide fits against prcomp(x, rank. = rank), in CPU seconds on one thread. Noise
# has the flattest spectrum, and so is the slowest case.
#
#   OPENBLAS_NUM_THREADS=1 sh inst/bench/both-blas wide [most cells]
source("inst/bench/common.R")
options(ngca.threads = 1)

most_cells <- as.double(c(commandArgs(TRUE), Inf)[[1L]])
sizes <- data.frame(
  n = c(1001, 2000, 1001, 2000, 1001, 5000),
  p = c(1001, 1001, 5000, 2000, 20000, 5000)
)
cpu_seconds <- function(code) sum(system.time(code)[1:2])
least_of <- function(count, run) min(replicate(count, cpu_seconds(run())))

measure <- function(n, p) {
  set.seed(1)
  x <- matrix(stats::rnorm(n * p), n)
  # Its SVD is complete at any rank.
  prcomp <- cpu_seconds(pca <- stats::prcomp(x, rank. = 50))
  table <- ngca:::matrix_source(x, NULL, 1L)
  do.call(rbind, lapply(c(10, 50), function(rank) {
    components <- function() ngca:::whiten_source(table, rank = rank)
    sd <- sqrt(rowSums(components()$inverse_whitener^2) * n / (n - 1))
    fit <- least_of(3L, function() ngca(x, rank = rank))
    data.frame(
      n, p, rank, prcomp,
      components = least_of(3L, components), fit,
      ratio = prcomp / fit, sd_error = max(abs(sd / pca$sdev[1:rank] - 1))
    )
  }))
}
sizes <- sizes[sizes$n * sizes$p <= most_cells, ]
save_results(do.call(rbind, Map(measure, sizes$n, sizes$p)), "wide")
