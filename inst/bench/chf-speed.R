# The speed of method "chf" and of inference. Each row compares a task's `cost`
# with that of a `reference`, in seconds unless it says megabytes.
source("inst/bench/common.R")

double_sum <- function(y, basis) {
  v <- y %*% basis
  square <- rowSums(v^2)
  kernel <- exp(tcrossprod(cbind(v, -square / 2, 1), cbind(v, 1, -square / 2)))
  q <- ncol(y) - ncol(basis)
  a <- 0.5 - 1.5^(q / 2) * exp((square - rowSums(y^2)) / 4)
  sums <- kernel %*% cbind(1, a, v, a * v)
  pull <- a * sums[, 3:4] + sums[, 5:6] - (a * sums[, 1] + sums[, 2]) * v
  by_signal <- 2 * pull - (0.5 - a) * sums[, 1] * v
  list(2 * mean(a * sums[, 1]) / nrow(y), crossprod(y, by_signal) / nrow(y)^2)
}

compare <- function(task, against, ours, theirs, rounds = 3L) {
  times <- time_side_by_side(list(ours, theirs), rounds)
  data.frame(task, against, cost = times[[1L]], reference = times[[2L]])
}

peak_megabytes <- function(run) {
  before <- sum(gc(reset = TRUE)[, 2L])
  run()
  sum(gc()[, 6L]) - before
}

y <- ngca:::whiten_data(seeded_case("mixture", 5000L, 10L, 1L)$x)$y
axes <- diag(1, 10L, 2L)
results <- compare(
  "criterion and gradient, n = 5000", "double sum in R",
  function() ngca:::chf_evaluate(y, axes, 1L), function() double_sum(y, axes)
)

cases <- lapply(signal_names, function(signal) {
  seeded_case(signal, 1000L, 10L, 1L)$x
})
fit_all <- function(method) lapply(cases, ngca, 2L, method)
results <- rbind(results, compare(
  "chf fits of the ten signals", "fastICA", function() fit_all("chf"),
  function() lapply(cases, fastICA::fastICA, 10L, method = "C")
))

for (method in c("chf", "efficient")) {
  fits <- fit_all(method)
  results <- rbind(results, compare(
    paste("vcov of the ten", method, "fits"), "the fits",
    function() lapply(fits, vcov), function() fit_all(method)
  ))
}

for (size in list(c(2, 1e4), c(2, 1e5), c(4, 6e3))) {
  d <- size[[1L]]
  fitters <- lapply(c(10, 1) * size[[2L]], function(n) {
    x <- seeded_case(function(n) matrix(rexp(n * d), n), n, 10L, 1L)$x
    function() ngca(x, d, "chf")
  })
  task <- sprintf("chf fit, d = %d, n = %d", d, 10 * size[[2L]])
  against <- "a tenth of the rows"
  results <- rbind(
    results, compare(task, against, fitters[[1L]], fitters[[2L]], 1L),
    data.frame(
      task = paste(task, "(megabytes)"), against,
      cost = peak_megabytes(fitters[[1L]]),
      reference = peak_megabytes(fitters[[2L]])
    )
  )
}

results$ratio <- results$cost / results$reference
save_results(results, "chf-speed")
