test_that("the fit maximises the criterion over all cumulant matrices", {
  set.seed(1)
  y <- small_white()
  unit <- diag(4)
  matrices <- Map(function(k, l) {
    crossprod(y * y[, k] * y[, l], y) / nrow(y) - (k == l) * unit -
      outer(unit[, k], unit[, l]) - outer(unit[, l], unit[, k])
  }, rep(1:4, 4), rep(1:4, each = 4))
  criterion <- function(basis) {
    sum(basis * (low_rank_scatter(matrices, basis) %*% basis))
  }
  fit <- raw_fit("cumulant", y, 2)
  scatter <- low_rank_scatter(matrices, fit$basis)
  expect_same_span(fit$basis, leading_vectors(scatter, 2))
  best <- criterion(fit$basis)
  expect_equal(sum(fit$details$eigenvalues[1:2]), best, tolerance = 1e-6)
  expect_lt(max(replicate(100, criterion(orthonormal_draw(4, 2)))), best)
})

test_that("the iteration converges in noise too", {
  set.seed(2)
  for (case in 1:20) {
    y <- whiten_data(gaussian_matrix(200, 6))$y
    expect_true(raw_fit("cumulant", y, sample(3, 1))$converged)
  }
})
