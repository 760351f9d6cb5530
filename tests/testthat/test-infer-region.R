test_that("every type holds the truth and not noise or a wide tilt", {
  set.seed(1)
  sim <- ngca_sim("clusters", 500, 5)
  for (method in c("efficient", "chf")) {
    fit <- ngca(sim$x, 2, method)
    for (type in c("exact", "wald", "bootstrap")) {
      region <- ngca_region(fit, 0.99, type, replicates = 100)
      expect_true(in_region(region, sim$basis))
      expect_false(in_region(region, tilted_basis(sim, 0.8)))
      expect_false(in_region(region, solve(sim$mixing)[, 3:4]))
      expect_lt(region$angle, 0.7)
    }
  }
})

test_that("a Wald region ends at its F quantile and printed angle", {
  set.seed(2)
  fit <- ngca(ngca_sim("super_sub", 800, 4)$x, 2, "chf")
  region <- ngca_region(fit, 0.9, "wald", "model")
  widest <- eigen(ngca_acov(fit) / 800)
  df <- fit$details$df
  size <- 4 * qf(0.9, 4, df) * (df - 2) / df
  expect_equal(region$angle, sqrt(widest$values[1] * size))
  at <- function(angle) {
    fit$whitener %*%
      apply_tilt(fit$basis, matrix(angle * widest$vectors[, 1], 2))
  }
  expect_true(in_region(region, at(0.99 * region$angle)))
  expect_false(in_region(region, at(1.01 * region$angle)))
  expect_output(print(region), format(signif(region$angle * 180 / pi, 3)))
})

test_that("Wald regions keep their level", {
  set.seed(3)
  for (method in c("efficient", "chf")) {
    covered <- replicate(100, {
      sim <- ngca_sim("mixture", 500, 4)
      fit <- ngca(sim$x, 2, method, start = sim$basis)
      in_region(ngca_region(fit, 0.8, "wald"), sim$basis)
    })
    expect_lt(abs(mean(covered) - 0.8), 0.11)
  }
})

test_that("the default is exact unless the data reject a Gaussian rest", {
  set.seed(4)
  sim <- ngca_sim("exponential", 300, 4)
  expect_identical(ngca_region(ngca(sim$x, 2, "cumulant"))$type, "exact")
  short <- ngca(sim$x, 1)
  expect_identical(ngca_region(short)$type, "wald")
  empty <- ngca_region(short, type = "exact")
  expect_output(print(empty), "empty")
  expect_false(in_region(empty, short))
  robust <- ngca_region(ngca(dependent_rest(500), 1))
  expect_identical(robust$covariance, "sandwich")
})

test_that("other dimensions, extreme fits and bad arguments are handled", {
  set.seed(5)
  x <- ngca_sim("ring", 100, 3)$x
  region <- ngca_region(ngca(x, 2), type = "wald")
  expect_message(expect_false(in_region(region, 1:3)), "dimension 2")
  expect_true(in_region(ngca_region(ngca(x, 3)), diag(3)))
  expect_true(in_region(ngca_region(ngca(x, 0)), matrix(0, 3, 0)))
  expect_error(in_region(x, 1:3), "result of ngca_region")
  expect_error(ngca_region(ngca(x, 2), 1), "between 0 and 1")
  expect_error(
    ngca_region(ngca(x, 2, "cumulant"), type = "wald"), "no asymptotic"
  )
})
