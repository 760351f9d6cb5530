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
    tail <- ngca:::tail_sample(size, far = 1, counts = c(50, 20), whole = 5)
    expect_false(anyDuplicated(tail$at) > 0)
    expect_equal(sum(tail$weights), count)
    expect_equal(sum(tail$weights[size[tail$at] > 1]), sum(size > 1))
    expect_lte(length(tail$at), 75)
  }
})
