inflation_of <- function(signal, n) {
  fit <- ngca(ngca_sim(signal, n, 5)$x, 2)
  along <- nobs(fit) * tilt_covariance(fit)
  mean(nobs(fit) * diag(model_covariance(fit)) / diag(along))
}

test_that("the widening fades for a smooth score and stays for an edge", {
  set.seed(1)
  expect_lt(inflation_of("mixture", 4000), 1.03)
  expect_gt(inflation_of("sub", 1000), 1.2)
})

test_that("Wald regions keep their level at a sharp edge", {
  set.seed(2)
  covered <- replicate(150, {
    sim <- ngca_sim(runif, 600, 8)
    in_region(ngca_region(ngca(sim$x, 1), type = "wald"), sim$basis)
  })
  expect_gt(mean(covered), 0.87)
})

test_that("the curvature's correction is of order 1 / n", {
  curvature <- diag(c(0.1, 0.02))
  gap <- 1e6 * (finite_curvature(curvature, 1e6) - curvature)
  expect_equal(gap, diag(3, 2), tolerance = 0.01)
})
