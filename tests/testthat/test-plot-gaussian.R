# For each check of a fit, does a point leave the band?
leaves_band <- function(fit) {
  vapply(gaussian_checks(fit), function(check) {
    edge <- function(y) approx(check$band$x, y, check$points$x)$y
    y <- check$points$y
    any(y < edge(check$band$lower) | y > edge(check$band$upper))
  }, NA)
}

test_that("a Gaussian rest seldom leaves the bands", {
  set.seed(1)
  alarms <- replicate(15, leaves_band(ngca(ngca_sim("mixture", 300, 7)$x, 2)))
  expect_lte(sum(alarms), 5)
})

test_that("a missed component and a dependent rest are shown", {
  set.seed(2)
  expect_true(leaves_band(ngca(ngca_sim("mixture", 1000, 6)$x, 1))[1])
  side <- random_signs(1000)
  rest <- (2 + side) * gaussian_matrix(1000, 4)
  x <- cbind(side + rnorm(1000, sd = 0.1), rest)
  expect_identical(leaves_band(ngca(x, 1))[2:3], c(TRUE, TRUE))
})

test_that("small samples and narrow rests plot, and an empty rest says so", {
  for (fit in list(ngca(iris[1:4], 3), ngca(longley, 1, method = "cumulant"))) {
    expect_length(drawn(plot(fit, part = "gaussian"))$C_plot_new, 3)
  }
  expect_error(plot(ngca(cars, 2), part = "gaussian"), "discards nothing")
})
