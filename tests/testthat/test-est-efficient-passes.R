test_that("sharp edges are found at their faster rate, with honest errors", {
  set.seed(10)
  for (signal in rep(c("sub", "exponential"), 3)) {
    sim <- ngca_sim(signal, 5e4, 10)
    fit <- ngca(sim$x, 2)
    reported <- nobs(fit) * sum(diag(fit$covariance)) / 2
    expect_lt(reported, 0.012)
    expect_lt(mean_sine_error(sim, fit) * 5e4 / 8, 3 * reported)
  }
})

test_that("the tail's weights add up to its rows in each stratum", {
  set.seed(11)
  for (count in c(0, 3, 40, 5000)) {
    size <- rexp(count)
    tail <- ngca:::tail_sample(size, far = 1, rate = 0.1, whole = 5)
    expect_false(anyDuplicated(tail$at) > 0)
    expect_equal(sum(tail$weights), count)
    expect_equal(sum(tail$weights[size[tail$at] > 1]), sum(size > 1))
    expect_lte(sum(size[tail$at] > 1), 6 + 0.1 * sum(size > 1))
  }
})

test_that("an edge that lies in one small shard is as sharp as when pooled", {
  set.seed(12)
  x <- cbind(sort(rexp(1e5)), matrix(rnorm(5e5), ncol = 5))
  pooled <- ngca(x, 1)
  sharded <- ngca_shards(list(1:1000, 1001:1e5), function(rows) x[rows, ], 1)
  variance <- function(fit) nobs(fit) * sum(diag(fit$covariance))
  expect_lt(variance(sharded), 1.1 * variance(pooled))
})

test_that("passes settle even when rare values leave the score flat", {
  set.seed(1)
  n <- 20001
  x <- cbind(rexp(n), rnorm(n), rnorm(n), replicate(6, rbinom(n, 1, 5e-4)))
  expect_true(ngca(x, 2)$converged)
})

test_that("a Newton step on sums is the one that the formulas give", {
  set.seed(13)
  frame <- qr.Q(qr(matrix(rnorm(12), 6)))
  means <- list(
    yh = matrix(rnorm(12, sd = 0.05), 6), slope = cbind(c(3, 0.2), c(-0.4, 2)),
    hh = cbind(c(3, 0.5), c(0.5, 2)), size = 1000
  )
  after <- .Call(C_newton_step, new_pass_state(frame, 0), means, 1)
  inverse <- solve(means$slope)
  tilt <- (tcrossprod(frame) - diag(6)) %*% means$yh %*% inverse
  expect_equal(after$frame, unit_columns(frame + tilt))
  expect_equal(after$covariance, t(inverse) %*% means$hh %*% inverse / 1000)
  expect_equal(after$error, 4 * diag(after$covariance))
})
