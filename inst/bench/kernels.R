# The hot kernels of each variant, as shares of one core's peak with the same
# instructions. That is measured in the same run, by a loop of nothing but
# multiply-adds. Needs GCC or clang.
source("inst/bench/common.R")

peak_loop <- "
typedef double vec __attribute__((vector_size(BYTES)));
void spin(double *x) {
  vec sums[12];
  const vec factor = x[0] - (vec){0};
  for (int j = 0; j < 12; j++) sums[j] = factor * (double)j;
  for (int i = 0; i < 10000000; i++) {
#pragma GCC unroll 12
    for (int j = 0; j < 12; j++) sums[j] = sums[j] * factor + factor;
  }
  for (int j = 1; j < 12; j++) sums[0] += sums[j];
  for (unsigned j = 0; j < sizeof(vec) / 8; j++) x[0] += sums[0][j];
  x[1] = 10000000.0 * 12 * 2 * sizeof(vec) / 8;
}"
variant_flags <- c(
  avx512 = "-DBYTES=64 -mavx512f -mfma", avx2 = "-DBYTES=32 -mavx2 -mfma",
  portable = "-DBYTES=16", neon = "-DBYTES=16"
)
compile_peak <- function(variant) {
  file <- tempfile(fileext = ".c")
  writeLines(peak_loop, file)
  flags <- paste(variant_flags[[variant]], "-ffp-contract=fast")
  system2(
    file.path(R.home("bin"), "R"), c("CMD", "SHLIB", file),
    env = paste0("PKG_CFLAGS=", shQuote(flags)), stdout = FALSE
  )
  loop <- dyn.load(sub("[.]c$", .Platform$dynlib.ext, file))$spin
  function() .C(loop, c(0.5, 0))[[1L]][[2L]]
}

set.seed(1)
n <- 1000
p <- 30
y <- ngca:::whiten_data(matrix(stats::rnorm(n * p), n))$y
square <- matrix(stats::rnorm(384^2), 384)
block <- matrix(stats::rnorm(1024 * 96), 1024)
effort <- 5
# 128 directions a batch; 24 steps of two products, and a last one.
batches <- ceiling(effort * 8 * p^2 / n)

measure <- function(variant) {
  spin <- compile_peak(variant)
  work <- c(
    peak = spin(), product = 2 * 384^3, cross_product = 1024 * 96 * 97,
    search = batches * 128 * 49 * 2 * n * p
  )
  seconds <- ngca:::with_kernels(variant, time_side_by_side(list(
    peak = spin, product = function() ngca:::product(square, square),
    cross_product = function() ngca:::cross_product(block),
    search = function() {
      ngca:::search_subspace(y, 1L, list(effort = effort, threads = 1L))
    }
  )))
  rate <- work / seconds / 1e9
  # The search is in single precision, whose peak is twice as high.
  peak <- rate[["peak"]] * c(1, 1, 1, 2)
  data.frame(
    variant,
    kernel = names(work), gflops = rate, share_of_peak = rate / peak
  )
}
save_results(
  do.call(rbind, lapply(ngca:::kernel_variants(), measure)), "kernels"
)
