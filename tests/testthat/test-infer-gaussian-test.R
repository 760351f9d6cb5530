test_that("the test keeps its level after fitting", {
  set.seed(1)
  p_values <- replicate(15, {
    fit <- ngca(ngca_sim("mixture", 100, 4)$x, 2)
    ngca_gaussian_test(fit, 19)$p.value
  })
  expect_lt(abs(mean(p_values) - 0.525), 0.2)
})

test_that("a missed component and a dependent rest are rejected", {
  set.seed(2)
  short <- ngca_gaussian_test(ngca(ngca_sim("mixture", 400, 5)$x, 1), 19)
  expect_identical(short$p.value, 0.05)
  expect_identical(short$checks[["direction"]], 0.05)
  # The rest is Gaussian on its own, and only its link to the signal is wrong.
  v <- runif(400, -1, 1)
  z <- matrix(rnorm(800), 400)
  x <- cbind(v, z[, 1], sign(v) * z[, 1] + z[, 2])
  linked <- ngca_gaussian_test(ngca(x, 1, "chf", start = c(1, 0, 0)), 19)
  expect_identical(linked$checks[["correlation"]], 0.05)
})

test_that("the test works with nothing kept or nothing discarded", {
  set.seed(3)
  x <- ngca_sim("ring", 200, 3)$x
  expect_identical(ngca_gaussian_test(ngca(x, 0), 19)$p.value, 0.05)
  expect_identical(ngca_gaussian_test(ngca(x, 3), 19)$p.value, 1)
  expect_error(ngca_gaussian_test(x), "result of ngca")
})
