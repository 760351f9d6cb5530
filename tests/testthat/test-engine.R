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

test_that("every kernel variant has an accurate exp", {
  # For two points on the pairwise route, h at the origin is -2 t exp(-t^2 / 2).
  t <- sqrt(2 * seq(0.001, 290, length.out = 1009))
  at_origin <- function(t) {
    .Call(C_chf_moments, rbind(0, c(t, 0, 0, 0)), 1L)$h[[1]]
  }
  for (variant in kernel_variants()) {
    got <- with_kernels(variant, vapply(t, at_origin, 0))
    expect_lt(max(abs(got / (-2 * t * exp(-t^2 / 2)) - 1)), 2e-15)
  }
})

test_that("every kernel variant has accurate sines and cosines", {
  set.seed(2)
  y <- small_white(101, 3)
  weighted_hessian <- function(t) {
    wave <- drop(exp(1i * y %*% t))
    centre <- colSums(wave * y) / sum(wave)
    spread <- crossprod(y, wave * y) / sum(wave) - outer(centre, centre)
    Mod(mean(wave)) * (diag(3) - spread)
  }
  start <- diag(1, 3, 1)
  # With d = 1 the points are at 0.8 times the radius, on either side.
  for (radius in c(1.25, 10, 100)) {
    hessian <- weighted_hessian(0.8 * radius * start)
    scatter <- low_rank_scatter(list(Re(hessian), Im(hessian)), start)
    for (variant in kernel_variants()) {
      fit <- with_kernels(variant, raw_fit(
        "hessian", y, 1,
        points = 1, radius = radius, max_iter = 1, start = start
      ))
      expect_equal(
        fit$details$eigenvalues, eigen(scatter)$values,
        tolerance = 1e-12
      )
    }
  }
})

test_that("quasi-random directions cover the sphere evenly", {
  w <- quasi_directions(20, 2000)
  expect_equal(colSums(w^2), rep(1, 2000))
  spread <- eigen(20 * tcrossprod(w) / 2000)$values
  expect_lt(max(abs(spread - 1)), 0.25)
  expect_identical(quasi_directions(20, 5, first = 10), w[, 11:15])
})

test_that("large products agree with R's, at any number of threads", {
  set.seed(3)
  a <- matrix(rnorm(1601 * 401), 1601)
  b <- matrix(rnorm(401 * 313), 401)
  few <- a[1:290, ]
  expected <- list(a %*% b, tcrossprod(few))
  for (variant in kernel_variants()) {
    with_kernels(variant, {
      expect_equal(product(a, b), expected[[1]], tolerance = 1e-12)
      expect_equal(cross_product(t(a), b), expected[[1]], tolerance = 1e-12)
      expect_equal(row_gram(few, 1L), expected[[2]], tolerance = 1e-12)
    })
  }
  gram <- row_gram(a, 2L)
  expect_identical(gram, row_gram(a, 1L))
  expect_identical(gram, cross_product(t(a)))
  rows <- c(1, 1536, 1601)
  expect_equal(gram[rows, ], tcrossprod(a[rows, ], a), tolerance = 1e-12)
})

test_that("NGCA_KERNELS forces a variant, and a wrong name is refused", {
  last <- rev(kernel_variants())[[1]]
  in_use <- "cat(.Call(ngca:::C_use_kernels, ngca:::kernel_variants()[1]))"
  expect_identical(in_new_session(in_use, NGCA_KERNELS = last), last)
  expect_error(force_kernels("mmx"), paste0("\"mmx\", but .*", last))
})
