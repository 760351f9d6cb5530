test_that("the joining statistic is about chi-squared in noise", {
  set.seed(1)
  y <- whiten_data(matrix(rexp(4000), 2000))$y
  x <- residual_columns(gaussian_matrix(2000, 500), y)$x
  # In two variables there are 7 + 5 + 3 + 1 cumulants with a third.
  expect_equal(mean(joining_statistics(x, y)), 16, tolerance = 0.05)
})

test_that("a component that shows only given the first is found", {
  set.seed(2)
  x <- gaussian_matrix(500, 200)
  x[, 1] <- runif(500, -1, 1)
  x[, 60] <- x[, 60] + x[, 1]^2 * 2
  x <- standardised(x)
  wider <- best_widening(x, 1L, x[, 1, drop = FALSE], quick_control)
  expect_setequal(wider, c(1, 60))
})
