# The default fit of tall data beside prcomp() and the floor (reading the matrix
# once and forming its cross-product), and its peak extra memory.
source("inst/bench/tall-common.R")

one_size <- function(n, p, rounds) {
  smooth <- seeded_case("mixture", n, p, 1L)$x
  sharp <- seeded_case("exponential", n, p, 1L)$x
  frame <- as.data.frame(smooth)
  runs <- list(
    "ngca, matrix" = function() ngca(smooth, 2),
    "ngca, data frame" = function() ngca(frame, 2),
    "ngca, formula" = function() ngca(~., frame, 2),
    "ngca, sharp edges" = function() ngca(sharp, 2),
    "floor" = function() list(colMeans(smooth), crossprod(smooth)),
    "prcomp" = function() prcomp(smooth, rank. = 2)
  )
  megabytes <- vapply(runs, peak_megabytes, 0)
  seconds <- time_side_by_side(runs, rounds, at_least = 0.3)
  data.frame(
    n = n, p = p, task = names(runs), seconds = seconds,
    speedup = seconds[["prcomp"]] / seconds,
    extra_memory_share = megabytes / (8 * n * p / 2^20)
  )
}

save_results(rbind(one_size(1e5, 20, 5L), one_size(1e6, 50, 1L)), "tall")
