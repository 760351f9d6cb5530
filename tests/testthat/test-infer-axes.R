two_sources <- function(g) {
  g[, 1] <- (pnorm(g[, 1]) - 0.5) * sqrt(12)
  g[, 2] <- (qgamma(pnorm(g[, 2]), 3) - 3) / sqrt(3)
  g
}

# The errors of the sources' entries, in standard errors.
source_ratios <- function(fit, what = "coefficients") {
  estimate <- fit[[what]][1:2, ]
  spread <- matrix(confint(fit, what = what) %*% c(-1, 1), ncol = 2)[1:2, ]
  (estimate - round(estimate)) / (spread / 2 / qnorm(0.975))
}

test_that("the errors of the axes and the scale have the right size", {
  set.seed(1)
  for (p in c(2, 4)) {
    ratios <- replicate(60, {
      fit <- ngca(two_sources(gaussian_matrix(1000, p)), 2)
      c(source_ratios(fit), source_ratios(fit, "loadings"))
    })
    expect_equal(mean(ratios[1:4, ]^2), 1, tolerance = 0.3)
    expect_equal(mean(ratios[5:8, ]^2), 1, tolerance = 0.3)
  }
})

test_that("they allow for subjects when nothing is discarded", {
  set.seed(2)
  id <- rep(1:100, each = 15)
  ratios <- replicate(40, {
    g <- gaussian_matrix(100, 2)[id, ] + gaussian_matrix(1500, 2)
    source_ratios(ngca(two_sources(g / sqrt(2)), 2, id = id))
  })
  expect_equal(mean(ratios^2), 1, tolerance = 0.4)
})

test_that("one component has the error of a standard deviation", {
  set.seed(3)
  x <- cbind(rexp(500))
  fit <- ngca(x, 1)
  v <- drop(predict(fit))
  expect_equal(
    c(vcov(fit)) / c(coef(fit))^2 * 2000, mean(v^4) - 1,
    tolerance = 1e-4
  )
  known <- ngca(x, 1, center = 1, cov = diag(1))
  expect_equal(c(vcov(known)), 0)
})

test_that("vcov() is a covariance, with the blocks that others use", {
  set.seed(4)
  for (trial in 1:12) {
    p <- sample(2:5, 1)
    x <- matrix(rt(300 * p, sample(3:30, 1)), 300) %*% gaussian_matrix(p, p)
    fit <- suppressWarnings(ngca(x, sample(p, 1)))
    whole <- vcov(fit, "sandwich")
    expect_gt(min(eigen(whole, TRUE)$values), -1e-8 * max(whole))
    expect_equal(
      unname(sqrt(diag(whole))), c(summary(fit, "sandwich")$std_errors)
    )
    first <- seq(1, by = p, length.out = fit$d)
    moments <- turn_moments(fit, subspace_errors(fit, "sandwich", 20)$factor)
    expect_equal(
      c((whole - vcov(fit, "sandwich", axes = FALSE))[first, first]),
      c(turn_block(moments, coef(fit)[1, ]))
    )
  }
})

test_that("axes that the data do not fix get wide errors and a reason", {
  set.seed(5)
  angle <- runif(2000, 0, 2 * pi)
  ring <- cbind(cos(angle), sin(angle)) + 0.1 * gaussian_matrix(2000, 2)
  overview <- summary(ngca(ring, 2))
  expect_gt(min(overview$std_errors), 0.1)
  expect_match(overview$axes_note, "do not fix .* ring", all = FALSE)
  overview <- summary(ngca(cbind(rexp(2000), gaussian_matrix(2000, 2)), 3))
  expect_lt(max(overview$std_errors[, 1]), 0.06)
  expect_gt(min(overview$std_errors[2:3, 2:3]), 0.1)
  expect_match(overview$axes_note, "NG2, NG3, which are too near", all = FALSE)
})

test_that("the tests of variables are free of the axes", {
  set.seed(6)
  fit <- ngca(two_sources(gaussian_matrix(500, 4)), 2)
  alone <- summary(fit, axes = FALSE)
  expect_identical(summary(fit)$variables, alone$variables)
  expect_true(all(summary(fit)$std_errors > alone$std_errors))
  expect_null(alone$loading_errors)
  expect_error(confint(fit, axes = FALSE, what = "loadings"), "axes = TRUE")
  expect_error(vcov(fit, axes = NA), "axes")
})

test_that("a summary says when components depend on each other", {
  note <- summary(ngca(iris[1:4], 2))$axes_note
  expect_match(note, "depend on others", all = FALSE)
  set.seed(7)
  fit <- ngca(two_sources(gaussian_matrix(900, 2)))
  expect_length(summary(fit)$axes_note, 1)
})
