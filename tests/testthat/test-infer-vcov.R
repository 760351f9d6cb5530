test_that("the model covariance has its Kronecker form", {
  set.seed(1)
  x <- ngca_sim("clusters", 4000, 5)$x
  for (method in c("efficient", "chf")) {
    fit <- ngca(x, 2, method)
    factor <- ngca_acov(fit)[c(1, 4), c(1, 4)] / 4000
    rest <- solve(cov(x) * 3999 / 4000) - tcrossprod(coef(fit))
    covariance <- vcov(fit, "model", axes = FALSE)
    expect_equal(
      unname(covariance) * 1e4, kronecker(factor, rest) * 1e4,
      tolerance = 0.02
    )
    expect_identical(rownames(covariance)[c(1, 10)], c("NG1:x1", "NG2:x5"))
  }
})

test_that("intervals cover the projected coefficients", {
  set.seed(2)
  for (method in c("efficient", "chf")) {
    covered <- replicate(60, {
      sim <- ngca_sim("clusters", 500, 5)
      fit <- ngca(sim$x, 2, method, start = sim$basis)
      target <- c(projected_coefficients(fit, sim$x, sim$basis))
      limits <- confint(fit, level = 0.8, axes = FALSE)
      limits[, 1] < target & target < limits[, 2]
    })
    expect_lt(abs(mean(covered) - 0.8), 0.07)
  }
})

test_that("a variable that is itself the signal gets a second-order interval", {
  set.seed(3)
  covered <- replicate(200, {
    x <- cbind(rgamma(400, 3), rnorm(400))
    fit <- ngca(x, 1, "chf", start = 1:0)
    limits <- confint(fit, 1, type = "model", axes = FALSE)
    findInterval(projected_coefficients(fit, x, cbind(1:0))[1], limits) == 1
  })
  expect_gt(mean(covered), 0.93)
})

test_that("confint() agrees with vcov() and picks coefficients", {
  set.seed(4)
  fit <- ngca(ngca_sim("gamma", 300, 4)$x, 2)
  for (type in c("model", "sandwich")) {
    expect_equal(
      confint(fit, level = 0.9, type = type)[, "95 %"],
      c(coef(fit)) + qnorm(0.95) * sqrt(diag(vcov(fit, type)))
    )
  }
  expect_identical(confint(fit, "x2"), confint(fit)[c(2, 6), ])
  expect_identical(confint(fit, "NG2:x1"), confint(fit, 5))
  expect_error(confint(fit, c("x9", "x1")), "x9")
  expect_error(confint(fit, 9), "no match")
  expect_error(confint(fit, level = 95), "between 0 and 1")
  expect_error(vcov(fit, "robust"), "must be one of")
  expect_error(vcov(fit, typo = 1), "Unknown argument")
})

test_that("errors follow the variables' units, and a constant has none", {
  set.seed(5)
  x <- ngca_sim("mixture", 400, 4)$x
  units <- c(1e-6, 1, 1e6, 3)
  wider <- suppressMessages(ngca(cbind(x * rep(units, each = 400), k = 1), 2))
  errors <- matrix(sqrt(diag(vcov(wider))), 5)
  expect_equal(
    c(errors[1:4, ] * units), unname(sqrt(diag(vcov(ngca(x, 2))))),
    tolerance = 1e-3
  )
  expect_identical(errors[5, ], c(0, 0))
})

test_that("the subspace has no error if nothing is kept or discarded", {
  set.seed(6)
  x <- ngca_sim("ring", 100, 3)$x
  for (type in c("auto", "sandwich", "bootstrap")) {
    expect_identical(dim(vcov(ngca(x, 0), type)), c(0L, 0L))
    expect_identical(dim(confint(ngca(x, 0), type = type)), c(0L, 2L))
    subspace <- vcov(ngca(x, 3), type, axes = FALSE)
    expect_identical(unname(subspace), matrix(0, 9, 9))
  }
})

test_that("a tall fit without its data still has a covariance", {
  set.seed(7)
  sim <- ngca_sim("clusters", 30000, 4)
  fit <- ngca(sim$x, 2, keep_data = FALSE)
  variances <- function(type) diag(vcov(fit, type, axes = FALSE))
  gap <- c(coef(fit) - projected_coefficients(fit, sim$x, sim$basis))
  expect_lt(max(abs(gap) / sqrt(variances("auto"))), 4)
  ratio <- variances("sandwich") / variances("model")
  expect_true(all(abs(log(ratio)) < 0.4))
  expect_error(vcov(fit, "bootstrap"), class = "ngca_no_data")
  expect_identical(ngca_region(fit)$type, "wald")
  expect_error(ngca_region(fit, type = "exact"), class = "ngca_no_data")
})

test_that("a sparse fit is refused, with the reason", {
  set.seed(3)
  x <- cbind(rexp(300), matrix(rnorm(1500), 300))
  fit <- ngca(x, 1, sparse = TRUE)
  for (refused in list(vcov, confint, ngca_region, ngca_gaussian_test)) {
    expect_error(refused(fit), "same rows", class = "ngca_selected")
  }
  expect_output(print(summary(fit)), "No standard errors")
})

test_that("a more uncertain subspace never gives narrower intervals", {
  set.seed(11)
  fit <- ngca(ngca_sim("gamma", 400, 8)$x, 2)
  widths <- sapply(c(0.05, 0.1, 0.3), function(variance) {
    standard_errors(fit, list(type = "model", factor = diag(variance, 2)))
  })
  expect_true(all(widths[, 1] < widths[, 2] & widths[, 2] < widths[, 3]))
})

test_that("negative numbers leave coefficients out, as in lm()", {
  fit <- ngca(plain_data(), 2)
  expect_identical(confint(fit, -c(1, 4)), confint(fit)[-c(1, 4), ])
})
