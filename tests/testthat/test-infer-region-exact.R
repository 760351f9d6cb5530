test_that("the exact region is what the exact test accepts", {
  set.seed(1)
  sim <- ngca_sim("clusters", 400, 4)
  fit <- ngca(sim$x, 2)
  region <- ngca_region(fit, 0.9, "exact")
  for (size in seq(0.1, 1.5, by = 0.1) * region$angle) {
    tilt <- matrix(rnorm(4), 2)
    tilt <- size * tilt / norm(tilt, "2")
    basis <- fit$whitener %*% apply_tilt(fit$basis, tilt)
    held <- in_region(region, basis)
    expect_identical(held, ngca_test(sim$x, basis)$p.value > 0.1)
    if (size > 1.2 * region$angle) expect_false(held)
  }
  wald <- ngca_region(fit, 0.9, "wald", "model")
  expect_lt(abs(log(det(region$within) / det(wald$within))) / 4, log(1.3))
})

test_that("a ray finds the edge from any guess", {
  centre <- diag(1, 2, 1)
  within <- function(basis) abs(basis[2]) < sin(0.1)
  for (guess in c(1e-4, 0.09, 1.5)) {
    expect_equal(edge_along(within, centre, cbind(1), guess), 0.1,
      tolerance = 0.025
    )
  }
  always <- function(basis) TRUE
  expect_identical(edge_along(always, centre, cbind(1), 1), pi / 2)
})

test_that("a region fitted to noise allows any angle", {
  set.seed(2)
  region <- ngca_region(ngca(matrix(rnorm(600), 200), 1), 0.999)
  expect_output(print(region), "90 degrees")
})

test_that("a region holds its estimate even when the test is sharper", {
  set.seed(3)
  x <- cbind(rbinom(300, 1, 0.3), rnorm(300), rnorm(300))
  for (method in c("efficient", "chf")) {
    fit <- ngca(x, 1, method)
    region <- ngca_region(fit)
    expect_true(in_region(region, fit))
    expect_true(in_region(region, c(1, 0, 0)))
    expect_false(in_region(region, c(1, 0.02, 0)))
  }
  expect_output(print(region), "sharper")
})

test_that("the default leaves out what has lost a clear signal", {
  set.seed(4)
  fit <- ngca(iris[1:4], 3)
  bases <- replicate(40, fit$whitener %*% matrix(rnorm(12), 4), FALSE)
  held <- function(region) vapply(bases, in_region, NA, region = region)
  default <- held(ngca_region(fit))
  exact <- held(ngca_region(fit, type = "exact"))
  expect_true(all(exact[default]))
  expect_lt(sum(default), sum(exact) / 2)
})
