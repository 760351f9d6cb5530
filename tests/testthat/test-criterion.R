test_that("the criterion has its known value on iris", {
  petals <- diag(4)[, 3:4]
  expect_equal(
    ngca_criterion(iris[, 1:4], petals), 0.00561300211276,
    tolerance = 1e-10
  )
})

test_that("every kernel variant matches the double sum, with far rows", {
  set.seed(1)
  for (d in 1:5) {
    y <- matrix(rt(401 * 6, 3), 401) / 2
    y[1:4, ] <- outer(c(30, 30.1, 200, 1e4), y[1, ])
    basis <- orthonormal_draw(6, d)
    for (variant in kernel_variants()) {
      got <- with_kernels(
        variant, ngca_criterion(y, basis, numeric(6), diag(6))
      )
      expect_equal(got, direct_criterion(y, basis), tolerance = 1e-10)
    }
  }
})

test_that("the grid is right across its edge and for either window", {
  set.seed(2)
  for (d in 1:3) {
    n <- c(300, 400, 11000)[[d]]
    y <- matrix(rnorm(n * 4), n)
    y[1:60, 1] <- c(2000, 60, 16)[[d]] + seq(-5, 5, length.out = 60)
    y[61:120, 1] <- -y[1:60, 1]
    # Three more axes at zero leave the sums alone and force the pairwise route.
    flat <- chf_evaluate(cbind(0, 0, 0, y), diag(1, 7, d + 3), 1L, TRUE)
    for (variant in kernel_variants()) {
      for (exact in c(TRUE, FALSE)) {
        got <- with_kernels(variant, chf_evaluate(y, diag(1, 4, d), 1L, exact))
        tolerance <- if (exact) 1e-10 else 1e-5
        expect_equal(got$by_weight, flat$by_weight, tolerance = tolerance)
        expect_equal(got$by_signal, flat$by_signal[, -(1:3), drop = FALSE],
          tolerance = tolerance
        )
      }
    }
  }
})

test_that("the gradient matches finite differences", {
  set.seed(3)
  y <- matrix(rexp(200 * 6) - 1, 200)
  for (d in c(1, 2, 4)) {
    basis <- orthonormal_draw(6, d)
    move <- complement(basis) %*% matrix(rnorm((6 - d) * d), 6 - d)
    value <- function(step) direct_criterion(y, basis + step * move, FALSE)
    expect_equal(
      sum(chf_evaluate(y, basis, 1L)$gradient * move) * 3^((d - 6) / 2),
      (value(1e-5) - value(-1e-5)) / 2e-5,
      tolerance = 1e-5
    )
  }
})

test_that("the low-rank kernel errs by far less than sampling does", {
  set.seed(4)
  y <- cbind(matrix(rexp(5200 * 4) - 1, 5200), matrix(rnorm(5200 * 2), 5200))
  exact <- chf_evaluate(y, diag(1, 6, 4), 1L, TRUE)
  for (variant in kernel_variants()) {
    rough <- with_kernels(variant, chf_evaluate(y, diag(1, 6, 4), 1L))
    expect_false(identical(rough$value, exact$value))
    expect_equal(rough$value, exact$value, tolerance = 1e-4)
    # At the truth the gradient is all sampling error.
    expect_equal(rough$gradient, exact$gradient, tolerance = 0.02)
  }
})

test_that("the criterion depends on the subspace and the whitened data alone", {
  set.seed(5)
  sim <- ngca_sim("ring", 200, 4)
  value <- ngca_criterion(sim$x, sim$basis)
  change <- matrix(rnorm(16), 4)
  expect_equal(ngca_criterion(sim$x, sim$basis %*% change[1:2, 1:2]), value)
  expect_equal(
    ngca_criterion(sim$x %*% change + 1e3, solve(change, unname(sim$basis))),
    value
  )
  expect_equal(ngca_criterion(sim$x[, 4:1], sim$basis), value)
  expect_equal(ngca_criterion(sim$x, diag(4)), 0)
  y <- whiten_data(sim$x)$y
  expect_equal(
    ngca_criterion(sim$x, matrix(0, 4, 0)),
    mean(exp(-as.matrix(dist(y))^2 / 2)) + 1 / 9 -
      mean(exp(-rowSums(y^2) / 4)) / 2
  )
})

test_that("quadratic sums are refused past their limit", {
  set.seed(6)
  x <- matrix(rnorm(50001 * 5), ncol = 5)
  expect_error(ngca_criterion(x, diag(5)[, 1]), class = "ngca_too_large")
  expect_error(
    ngca_criterion(x, diag(5)[, 1:4], constant = FALSE),
    class = "ngca_too_large"
  )
  expect_equal(
    ngca_criterion(x, diag(5)[, 1], constant = FALSE), -3^(-5 / 2),
    tolerance = 0.01
  )
})
