test_that("steps on all the rows beat the axes of the held ones", {
  set.seed(1)
  sources <- scale(assorted_sources(60000, 9))
  source <- matrix_source(mixed_up(sources), NULL, 1L)
  sample <- sample_source(
    source, whiten_source(source), function(n, rank) 3000, 1L
  )
  job <- list(
    source = source, sample = sample, whitening = sample$whitening,
    control = default_control(1L)
  )
  y <- map_rows(source, job$whitening$center, job$whitening$whitener)
  error <- function(basis) mean(1 - recovery(y %*% basis, sources)^2)
  basis <- turn_by_passes(job, diag(9))
  expect_lt(max(abs(crossprod(basis) - diag(9))), 1e-10)
  expect_lt(error(basis), error(independent_axes(sample$y)) / 2)
  expect_lt(error(basis), 1.2 * error(independent_axes(y)))
})

test_that("a pair turns by its Newton step, unless noise cannot explain it", {
  margins <- list(
    gradients = rbind(c(0, 30, 900), c(10, 0, 0), c(0, 0, 0)),
    curvatures = c(3000, 1000, 1000)
  )
  turn <- newton_turn(margins, diag(3), share = 0.1)
  expect_equal(turn[1L, ], c(1, 20 / 4000, 0), tolerance = 1e-4)
})

test_that("many components of a moderate table use all its rows", {
  set.seed(2)
  sources <- matrix(rexp(25000 * 10), ncol = 10)
  fit <- ngca(mixed_up(sources))
  expect_equal(fit$d, 10L)
  expect_gt(min(recovery(predict(fit), sources)), 0.9995)
})
