test_that("the basis recovers the signal, at any size", {
  set.seed(1)
  for (trial in 1:20) {
    n <- sample(c(1, 2, 30), 1)
    p <- sample(2:7, 1)
    sim <- ngca_sim(sample(names(named_signals), 1), n, p)
    expect_equal(dim(sim$x), c(n, p))
    expect_equal(sweep(sim$x, 2, sim$center) %*% sim$basis, sim$signal)
    expect_identical(rownames(sim$basis), colnames(sim$x))
    expect_equal(kappa(sim$mixing, exact = TRUE), 10)
  }
})

test_that("a function may return a vector, a matrix or a data frame", {
  expect_identical(ngca_sim(runif, 10, 1)$d, 1L)
  expect_identical(ngca_sim(function(n) matrix(1:30, n), 10, 4)$d, 3L)
  expect_identical(ngca_sim(function(n) cars[1:n, ], 10, 4)$d, 2L)
})

test_that("a noise level blurs the signal by that much", {
  set.seed(2)
  sim <- ngca_sim("ring", 2e4, 4, noise = 0.5)
  blur <- sim$x %*% sim$basis - sim$signal
  expect_equal(cov(blur), diag(0.25, 2), tolerance = 0.03)
})

test_that("a noise covariance gives the model of Definition 1.2.6", {
  set.seed(3)
  for (p in c(2, 5)) {
    delta <- 0.7^abs(outer(1:p, 1:p, "-"))
    sim <- ngca_sim("sub", 5e4, p, noise = delta)
    loadings <- sim$mixing[1:2, ]
    noise <- sim$x - sim$signal %*% loadings
    expect_equal(cov(noise), delta, tolerance = 0.03, ignore_attr = TRUE)
    expect_lt(subspace_dist(sim$basis, solve(delta, t(loadings)))$arc, 1e-12)
  }
})

test_that("bad arguments are named", {
  expect_error(ngca_sim("rings", 10, 3), "one of .*\"ring\"")
  expect_error(ngca_sim("ring", 0, 3), "`n`")
  expect_error(ngca_sim("ring", 10, 1), "`p`.*at least 2")
  expect_error(ngca_sim(function(n) 1:3, 10, 3), "in 10 rows")
  expect_error(ngca_sim(function(n) rep(NA, n), 10, 3), "finite")
  expect_error(ngca_sim("ring", 10, 3, noise = -1), "`noise`")
  expect_error(ngca_sim("ring", 10, 3, noise = diag(2)), "3 by 3")
  expect_error(ngca_sim("ring", 10, 3, noise = -diag(3)), "positive definite")
})
