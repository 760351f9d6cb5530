test_that("every kernel variant multiplies matrices of any shape", {
  set.seed(1)
  for (variant in kernel_variants()) {
    for (trial in 1:40) {
      size <- sample(c(1:20, 33, 70, 130), 3, TRUE)
      if (trial == 1) size[2] <- 2500
      a <- matrix(rnorm(size[1] * size[2]), size[1])
      b <- matrix(rnorm(size[2] * size[3]), size[2])
      with_kernels(variant, {
        expect_equal(product(a, b), a %*% b, tolerance = 1e-12)
        expect_equal(cross_product(t(a), b), a %*% b, tolerance = 1e-12)
        expect_equal(cross_product(b), crossprod(b), tolerance = 1e-12)
      })
    }
  }
})

test_that("every kernel variant has accurate exp, sine and cosine", {
  x <- seq(-290, 290, length.out = 10007)
  for (variant in kernel_variants()) {
    got <- with_kernels(variant, .Call(C_elementary, x))
    expect_lt(max(abs(got$exp / exp(x) - 1)), 2e-15)
    expect_lt(max(abs(got$sin - sin(x))), 2e-15)
    expect_lt(max(abs(got$cos - cos(x))), 2e-15)
  }
})

test_that("quasi-random directions cover the sphere evenly", {
  w <- quasi_directions(20, 2000)
  expect_equal(colSums(w^2), rep(1, 2000))
  spread <- eigen(20 * tcrossprod(w) / 2000)$values
  expect_lt(max(abs(spread - 1)), 0.25)
  expect_identical(quasi_directions(20, 5, first = 10), w[, 11:15])
})
