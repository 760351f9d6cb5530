# A symmetric matrix with these eigenvalues, and no zeros.
with_spectrum <- function(values) {
  a <- diag(values, length(values))
  for (turn in 1:3) {
    v <- rnorm(length(values))
    v <- v * sqrt(2 / sum(v^2))
    a <- a - v %*% crossprod(v, a)
    a <- a - tcrossprod(a %*% v, v)
  }
  a
}

expect_eigenpairs <- function(axes, a, values) {
  size <- max(abs(values), 1e-300)
  v <- axes$vectors
  residuals <- product(a, v) - t(t(v) * axes$values)
  testthat::expect_lte(max(abs(axes$values - values)), 1e-13 * size)
  testthat::expect_lte(max(abs(residuals)), 1e-12 * size)
  testthat::expect_lt(max(abs(cross_product(v) - diag(ncol(v)))), 1e-10)
}

test_that("leading eigenvectors are exact for any spectrum", {
  set.seed(1)
  n <- 450
  spectra <- list(
    flat = 1 + runif(n) / 100, falling = 0.5^(1:n), even = n:1,
    pairs = rep(1 / 1:(n / 2), 2), many = c(rep(3, 7), runif(n - 7)),
    close = c(2, 2 + 1e-12, 2 + 1e-9, runif(n - 3)), equal = rep(1, n),
    low_rank = c(3, 3, 1, numeric(n - 3)), zero = numeric(n),
    tiny = 1e-200 / 1:n, huge = 1e200 / 1:n, signed = rnorm(n)
  )
  for (values in spectra) {
    a <- with_spectrum(values)
    for (k in c(1, 2, 10)) {
      expect_eigenpairs(leading_eigen(a, k), a, sort(values, TRUE)[1:k])
    }
  }
  blocks <- kronecker(diag(3), with_spectrum(1 / 1:150))
  expect_eigenpairs(leading_eigen(blocks, 4), blocks, c(1, 1, 1, 0.5))
})

test_that("every kernel variant finds all the eigenvectors", {
  set.seed(2)
  for (n in c(1:4, 16:18, 65, 66, 211)) {
    values <- sort(round(rnorm(n), 1), TRUE)
    a <- with_spectrum(values)
    seed <- .Random.seed
    for (variant in kernel_variants()) {
      expect_eigenpairs(with_kernels(variant, leading_eigen(a, n)), a, values)
    }
    expect_identical(.Random.seed, seed)
  }
  expect_error(leading_eigen(matrix(NaN, 2, 2), 1), "not finite")
})

test_that("small singular values keep the digits that svd() gives them", {
  set.seed(3)
  turn <- function() qr.Q(qr(matrix(rnorm(260^2), 260)))
  d <- 10^seq(0, -12, length.out = 260)
  a <- turn() %*% (d * turn())
  parts <- right_singular(a)
  expect_lt(max(abs(parts$d - d) / (1e-10 * d + 1e-15)), 1)
  expect_lt(max(abs(crossprod(parts$v) - diag(260))), 1e-9)
  white <- t(t(a %*% parts$v) / parts$d)[, d > 1e-8]
  expect_lt(max(abs(crossprod(white) - diag(ncol(white)))), 1e-7)
})
