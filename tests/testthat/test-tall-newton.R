test_that("sharp edges are found at their faster rate, with honest errors", {
  set.seed(10)
  for (signal in rep(c("sub", "exponential"), 3)) {
    sim <- ngca_sim(signal, 5e4, 10)
    fit <- ngca(sim$x, 2)
    reported <- sum(diag(fit$details$acov)) / 2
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
  variance <- function(fit) sum(diag(fit$details$acov))
  expect_lt(variance(sharded), 1.1 * variance(pooled))
})
