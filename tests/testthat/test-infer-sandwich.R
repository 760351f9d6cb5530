test_that("the sandwich agrees with the model when the model holds", {
  set.seed(1)
  sim <- ngca_sim("no_kurtosis", 4000, 4)
  fits <- list(
    ngca(sim$x, 2), ngca(sim$x, 2, "chf"),
    ngca(sim$x, 2, "chf", center = sim$center, cov = crossprod(sim$mixing))
  )
  for (fit in fits) {
    ratio <- solve(ngca_acov(fit), 4000 * sandwich_covariance(fit))
    expect_true(all(abs(log(Re(eigen(ratio)$values))) < 0.6))
  }
})

test_that("a row's influence matches the change when it is left out", {
  set.seed(2)
  x <- dependent_rest(1500, 2)
  fit <- ngca(x, 1, "chf", start = c(1, 0, 0), tol = 1e-10)
  y <- fit$sample
  parts <- chf_equations(fit, y)
  rows <- 1:20
  moved <- sapply(rows, function(i) {
    tilt_between(fit$basis, refit_rows(fit, y[-i, ], fit$basis)$basis)
  })
  expect_equal(
    1500 * moved, solve(parts$jacobian, t(parts$influence[rows, ])),
    tolerance = 0.05
  )
})

test_that("axes that are pure noise get wide errors", {
  set.seed(4)
  fit <- ngca(cbind(rexp(500), matrix(rnorm(2500), 500)), 4)
  spread <- eigen(tilt_errors(fit, "sandwich", 20L)$factor)$values
  expect_lt(min(spread), 0.01)
  expect_gt(max(spread), 0.05)
})

test_that("the sandwich stays valid when the rest depends on the signal", {
  set.seed(3)
  for (method in c("efficient", "chf")) {
    scores <- replicate(80, {
      x <- dependent_rest(1000)
      fit <- ngca(x, 1, method, start = c(1, 0, 0, 0))
      coef(fit)[-1] / sqrt(diag(vcov(fit, "sandwich")))[-1]
    })
    expect_lt(abs(mean(abs(scores) < qnorm(0.95)) - 0.9), 0.07)
  }
})
