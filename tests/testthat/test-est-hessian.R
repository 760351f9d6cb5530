test_that("the fit is stationary for numerical Hessians of log phi", {
  set.seed(1)
  y <- small_white(p = 3)
  phi <- function(t) mean(exp(1i * y %*% t))
  weighted_hessian <- function(t) {
    step <- diag(1e-3, 3)
    entry <- function(i, j) {
      a <- step[, i] + step[, j]
      b <- step[, i] - step[, j]
      log(phi(t + a) * phi(t - a) / (phi(t + b) * phi(t - b))) / 4e-6
    }
    Mod(phi(t)) * (outer(1:3, 1:3, Vectorize(entry)) + diag(3))
  }
  start <- orthonormal_draw(3, 2)
  points <- tcrossprod(start) %*% quasi_directions(3, 5, 5)
  hessians <- apply(points, 2, function(t) {
    weighted_hessian(1.2 * t / sqrt(sum(t^2)))
  }, simplify = FALSE)
  fit <- raw_fit("hessian", y, 2, points = 5, radius = 1.5, start = start)
  parts <- c(lapply(hessians, Re), lapply(hessians, Im))
  scatter <- low_rank_scatter(parts, fit$basis)
  expect_same_span(fit$basis, leading_vectors(scatter, 2))
  expect_equal(fit$details$eigenvalues, eigen(scatter)$values, tolerance = 1e-4)
})
