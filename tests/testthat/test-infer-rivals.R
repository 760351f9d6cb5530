# Two sources with the very same values, so that neither is the stronger.
tied_sources <- function(n, noise = 2) {
  source <- rexp(n)
  cbind(a = source, b = sample(source), matrix(rnorm(n * noise), n))
}

test_that("the default region holds both of two equal sources, and no blend", {
  set.seed(1)
  x <- tied_sources(600)
  held <- function(region) {
    bases <- cbind(diag(4), c(1, 1, 0, 0), c(1, 0, 1, 0))
    apply(bases, 2, in_region, region = region)
  }
  fit <- ngca(x, 1)
  region <- ngca_region(fit)
  expect_length(region$rivals, 1L)
  expect_gt(subspace_dist(region$rivals[[1]], fit)$arc, 1.4)
  expect_gt(region$angle, 1.4)
  expect_identical(held(region), rep(c(TRUE, FALSE), c(2, 4)))
  expect_identical(sum(held(ngca_region(fit, type = "wald"))), 1L)
  rough <- ngca_region(ngca(x, 1, "chf"))
  expect_identical(held(rough)[1:4], c(TRUE, TRUE, FALSE, FALSE))
})

test_that("prints, tests and plots allow for a rival", {
  set.seed(2)
  fit <- ngca(tied_sources(600, 1), 1)
  expect_output(print(fit), "1 rival")
  expect_output(print(summary(fit)), "tests allow for rivals")
  alone <- variable_tests(fit, tilt_errors(fit, "auto", 200))
  expect_lt(min(alone$p_value), 1e-10)
  expect_gt(min(summary(fit)$variables$p_value), 1e-3)
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  region <- ngca_region(fit)
  expect_output(print(region), "1 rival")
  for (view in c("sphere", "variables")) expect_silent(plot(region, view))
  plane <- ngca_region(ngca(cbind(runif(600) > 0.5, tied_sources(600)), 2))
  expect_identical(dim(region_ellipses(plane)$rivals), c(5L, 2L))
  expect_silent(plot(plane))
  skip_if_not_installed("ggplot2")
  for (shown in list(region, plane)) {
    expect_silent(print(ggplot2::autoplot(shown)))
  }
})

test_that("a Gaussian rest, a chosen d and a clear winner have no rivals", {
  set.seed(3)
  x <- tied_sources(800)
  expect_null(find_rivals(ngca(x, 2)))
  expect_null(find_rivals(ngca(x)))
  expect_null(find_rivals(ngca(cbind(x[, 1], round(x[, 3:4])), 1)))
  x[, 2] <- rgamma(800, 8)
  region <- ngca_region(ngca(x, 1))
  expect_identical(region$rivals, list())
  expect_false(in_region(region, c(0, 1, 0, 0)))
})

test_that("rivals are found in long, copied, weighted and serial rows", {
  set.seed(4)
  x <- tied_sources(500)
  fits <- list(
    ngca(tied_sources(30000), 1, keep_data = FALSE), ngca(rbind(x, x), 1),
    ngca(x, 1, weights = runif(500, 1, 2)), ngca(x, 1, serial = TRUE)
  )
  for (fit in fits) {
    seed <- .Random.seed
    region <- ngca_region(fit)
    expect_identical(.Random.seed, seed)
    other <- diag(4)[, 3L - which.max(abs(coef(fit)))]
    expect_true(in_region(region, other))
    expect_false(in_region(region, c(1, 1, 1, 0)))
  }
})

test_that("a row's log ratio is that of its density to the Gaussian's", {
  set.seed(5)
  u <- c(scale(rnorm(20000, c(-2, 2))))
  exact <- log(
    (dnorm(u * sqrt(5), -2) + dnorm(u * sqrt(5), 2)) * sqrt(5) / 2 / dnorm(u)
  )
  found <- .Call(C_row_log_ratios, cbind(u))
  expect_lt(mean(abs(found$rows - exact)), 0.05)
  expect_equal(found$evidence, sum(exact), tolerance = 0.03)
})
