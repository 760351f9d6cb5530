test_that("lag products are the direct sums, on every kernel variant", {
  set.seed(1)
  for (variant in kernel_variants()) {
    for (n in c(13, 100, 1001)) {
      u <- gaussian_matrix(n, 2)
      direct <- t(vapply(0:12, function(k) {
        colMeans(u[1:(n - k), , drop = FALSE] * u[(1 + k):n, , drop = FALSE])
      }, numeric(2)))
      products <- with_kernels(variant, lag_products(u, 12))
      expect_equal(products, direct, tolerance = 1e-5)
    }
  }
})

test_that("the design effect of an AR(1) series is the sum of its powers", {
  set.seed(2)
  for (phi in c(0.5, 0.9, -0.8, 0.995)) {
    u <- white_columns(gaussian_series(4e5, 1, phi))
    power <- phi^(if (phi > 0) 3 else 4)
    fit <- ngca(u, 0)
    expect_equal(4e5 / fit$size, (1 + power) / (1 - power), tolerance = 0.3)
  }
})

test_that("Gaussian series are not signal, by any route", {
  set.seed(3)
  season <- c(rep(0, 11), 0.9)
  found <- unlist(lapply(list(0.5, 0.8, 0.98, -0.9, season, 1), function(phi) {
    x <- gaussian_series(1000, 4, phi)
    few <- cbind(x[, 1], gaussian_matrix(1000, 4)) %*% gaussian_matrix(5, 5)
    c(
      ngca(x)$d, ngca(few)$d, ngca(ts(x), method = "chf")$d,
      ngca_shards(list(1:300, 301:1000), function(rows) x[rows, ])$d
    )
  }))
  long <- gaussian_series(5e4, 3, 0.95)
  found <- c(
    found, ngca(long)$d, ngca(long[1:2000, ], sparse = TRUE)$d,
    ngca_shards(list(1:2e4, 20001:5e4), function(rows) long[rows, ])$d
  )
  expect_lte(sum(found > 0), 2)
  expect_gt(ngca(long, serial = FALSE)$d, 0)
})

test_that("a source in a series is found, from its innovations if need be", {
  set.seed(4)
  for (phi in c(0.8, 0.97)) {
    source <- gaussian_series(4000, 1, phi, function(n) rgamma(n, 3))
    x <- cbind(source, gaussian_series(4000, 5, phi))
    fit <- ngca(x %*% gaussian_matrix(6, 6))
    expect_identical(fit$d, 1L)
    expect_gt(abs(cor(predict(fit), source)), 0.85)
    expect_match(printed(fit), "treated as a series.*effective number of rows")
  }
})

test_that("a random walk is not signal, whatever its steps", {
  set.seed(8)
  walks <- replicate(5, ngca(apply(matrix(rexp(6000) - 1, 2000), 2, cumsum))$d)
  expect_equal(walks, rep(0, 5))
})

test_that("fixed waves are signal", {
  set.seed(5)
  t <- 1:2000
  x <- cbind(sin(t / 7), sign(sin(t / 23)), gaussian_series(2000, 2, 0.7))
  expect_identical(ngca(x %*% gaussian_matrix(4, 4))$d, 2L)
})

test_that("a sorted table gives the fit of its shuffled rows", {
  set.seed(6)
  flowers <- iris[sample(150), ]
  x <- as.matrix(flowers[1:4])
  for (key in flowers) {
    fit <- ngca(x[order(key), ], 2)
    expect_false(fit$serial)
    expect_equal(coef(fit), coef(ngca(x, 2)), tolerance = 1e-3)
  }
  skip_if_not_installed("MASS")
  expect_false(ngca(MASS::crabs[4:8], 2)$serial)
})

test_that("a series never stops a fit, and exact tests name the way out", {
  set.seed(7)
  x <- skewed_first(gaussian_series(800, 3, 0.7))
  for (method in every_method) {
    expect_true(suppressWarnings(ngca(x, 1, method))$serial)
  }
  expect_s3_class(ngca_dim(x, method = "cutoff", replicates = 19), "ngca_dim")
  fit <- ngca(x, 1)
  expect_error(ngca_test(x, c(1, 0, 0)), "serial = FALSE")
  expect_error(ngca_test(fit, c(1, 0, 0)), "serial = FALSE")
  expect_error(ngca_gaussian_test(fit), "serial = FALSE")
  expect_error(ngca_region(fit, type = "exact"), "serial = FALSE")
  expect_s3_class(ngca_test(x, c(1, 0, 0), serial = FALSE), "htest")
})

test_that("winsorised sizes cut down the largest tenth", {
  set.seed(1)
  x <- matrix(rt(303, 2), ncol = 3)
  expected <- apply(abs(x), 2L, function(v) mean(pmin(v, sort(v)[[91L]])))
  expect_equal(.Call(C_winsorised_sizes, x, 0.1), expected)
})
