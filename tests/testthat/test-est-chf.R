test_that("the fit is as low as a run started at the truth", {
  set.seed(1)
  for (signal in names(named_signals)) {
    sim <- ngca_sim(signal, 1000, 6)
    fit <- ngca(sim$x, 2, "chf")
    from_truth <- ngca(sim$x, 2, "chf", start = sim$basis)
    expect_true(fit$converged)
    expect_lte(
      ngca_criterion(sim$x, fit), ngca_criterion(sim$x, from_truth) + 1e-10
    )
  }
})

test_that("no nearby subspace has a lower double sum", {
  set.seed(2)
  for (d in c(1, 3, 4)) {
    sim <- ngca_sim(function(n) matrix(rexp(n * d), n), 300, 6)
    fit <- ngca(sim$x, d, "chf")
    y <- whitened_rows(fit)
    nearby <- replicate(5, direct_criterion(
      y, qr.Q(qr(fit$basis + rnorm(6 * d, sd = 1e-4))), FALSE
    ))
    expect_gt(min(nearby), direct_criterion(y, fit$basis, FALSE))
  }
})

test_that("the fit separates the four groups of crabs", {
  skip_if_not_installed("MASS")
  group <- interaction(MASS::crabs$sp, MASS::crabs$sex)
  scores <- predict(ngca(log(MASS::crabs[4:8]), 2, "chf"))
  expect_gte(mean(MASS::lda(scores, group, CV = TRUE)$class == group), 0.93)
})

test_that("threads and kernel variants do not change the fit", {
  set.seed(3)
  sim <- ngca_sim("gamma", 9000, 5)
  fit <- ngca(sim$x, 2, "chf", threads = 1)
  expect_identical(coef(ngca(sim$x, 2, "chf", threads = 2)), coef(fit))
  for (variant in kernel_variants()) {
    other <- with_kernels(variant, ngca(sim$x, 2, "chf"))
    expect_lt(subspace_dist(other, fit)$arc, 1e-5)
  }
  y <- whitened_rows(fit)
  expect_identical(
    chf_evaluate(y, diag(1, 5, 4), 2L), chf_evaluate(y, diag(1, 5, 4), 1L)
  )
})

test_that("a known covariance on the wrong scale gives a finite fit", {
  set.seed(4)
  x <- ngca_sim("ring", 200, 4)$x
  for (scale in c(1e-24, 1e-4, 1e8)) {
    fit <- suppressWarnings(
      ngca(x, 2, "chf", center = numeric(4), cov = diag(scale, 4))
    )
    expect_true(all(is.finite(coef(fit))))
  }
})

test_that("the iteration limit gives a warning", {
  set.seed(5)
  x <- ngca_sim("gamma", 300, 5)$x
  expect_warning(
    fit <- ngca(x, 2, "chf", max_iter = 1),
    class = "ngca_not_converged"
  )
  expect_false(fit$converged)
})
