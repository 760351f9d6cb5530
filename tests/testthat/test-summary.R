test_that("variable tests find the signal's variables and keep their level", {
  set.seed(1)
  p_values <- replicate(60, {
    x <- cbind(ngca_sim("clusters", 500, 2)$signal, matrix(rnorm(2000), 500))
    summary(ngca(x, 2))$variables$p_value
  })
  expect_lt(max(p_values[1:2, ]), 1e-10)
  expect_lt(abs(mean(p_values[3:6, ] < 0.2) - 0.2), 0.08)
})

test_that("summary() picks its covariance by the data and leaves the seed", {
  set.seed(2)
  plain <- ngca(ngca_sim("ring", 500, 4)$x, 2)
  dependent <- ngca(dependent_rest(500), 1)
  seed <- .Random.seed
  expect_identical(summary(plain)$type, "model")
  expect_identical(summary(dependent)$type, "sandwich")
  expect_equal(
    c(summary(dependent)$std_errors), unname(sqrt(diag(vcov(dependent))))
  )
  expect_identical(.Random.seed, seed)
  expect_identical(summary(plain)$model, describe_score(plain$score))
  expect_equal(summary(plain)$components$negentropy, unname(plain$negentropy))
})

test_that("every kind of fit has a summary that prints", {
  set.seed(3)
  x <- ngca_sim("exponential", 200, 4)$x
  expect_output(print(summary(ngca(x, 0))), "no signal")
  expect_output(print(summary(ngca(x, 4))), "Nothing is discarded")
  expect_output(print(summary(ngca(unname(x), 1)), top = 2), "2 more variables")
  other <- ngca(x, 2, "cumulant")
  expect_null(summary(other)$std_errors)
  expect_error(summary(other, "model"), "no asymptotic covariance")
  expect_output(print(summary(other, "bootstrap", 20)), "20 resamples")
  constant <- summary(suppressMessages(ngca(cbind(x, k = 2), 2)))
  expect_identical(is.na(constant$variables$p_value), 1:5 == 5)
})

test_that("a rough estimate's own tilt is not taken for a dependent rest", {
  set.seed(4)
  types <- replicate(20, {
    sim <- ngca_sim("mixture", 1000, 10)
    summary(ngca(sim$x, 2, "chf", start = sim$basis))$type
  })
  expect_gte(mean(types == "model"), 0.85)
  dependent <- ngca(dependent_rest(500), 1, "chf")
  expect_identical(summary(dependent)$type, "sandwich")
})
