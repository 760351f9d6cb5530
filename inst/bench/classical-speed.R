# Times of the six estimators from the literature beside fastICA's, on one
# thread, and their growth with n and p.
source("inst/bench/common.R")

methods <- c("cumulant", "hessian", "mipp", "imak", "sngca", "sdp")

measure <- function(n, p, rounds) {
  x <- seeded_case("super_sub", n, p, 1)$x
  runs <- lapply(setNames(nm = methods), function(method) {
    function() suppressWarnings(ngca(x, 2, method, threads = 1))
  })
  runs$fastICA <- function() fastICA::fastICA(x, p, method = "C")
  seconds <- time_side_by_side(runs, rounds)
  data.frame(
    method = names(runs), n, p, seconds,
    times_fastica = seconds / seconds[["fastICA"]]
  )
}

results <- rbind(
  measure(1000, 10, 5L), measure(10000, 10, 3L), measure(100000, 10, 1L),
  measure(1000, 30, 3L)
)
save_results(results, "classical-speed")
