test_that("MIPP agrees with a plain version", {
  set.seed(1)
  # Past the ends of a slab of rows and of a block of functions.
  y <- small_white(1111)
  starts <- asplit(quasi_directions(4, 4 * 67), 2)
  vectors <- mapply(function(h, w) {
    terms <- stein_terms(y, fastica_steps(y, c(w), h, 2), h)
    beta <- colMeans(terms)
    beta / sqrt(sum(sweep(terms, 2, beta)^2)) * nrow(y)
  }, plain_pool(67), starts)
  kept <- vectors[, colSums(vectors^2) > 1.5^2]
  for (variant in kernel_variants()) {
    fit <- with_kernels(
      variant, raw_fit("mipp", y, 2, functions = 67, max_iter = 3)
    )
    expect_identical(fit$details$kept, ncol(kept))
    expect_equal(fit$details$eigenvalues, svd(kept)$d^2, tolerance = 1e-4)
    expect_same_span(fit$basis, svd(kept)$u[, 1:2])
  }
})

test_that("all vectors are used, with a warning, when too few pass", {
  set.seed(2)
  y <- small_white()
  expect_warning(
    fit <- raw_fit("mipp", y, 2, functions = 20, threshold = 1000),
    class = "ngca_few_vectors"
  )
  all <- raw_fit("mipp", y, 2, functions = 20, threshold = 0)
  expect_equal(fit$basis, all$basis)
})

test_that("pursuits that never settle do not pass rounding on to the scores", {
  for (seed in 1:4) {
    set.seed(seed)
    x <- cbind(runif(500), rexp(500), matrix(rnorm(1500), 500))
    scores <- quiet_scores(x, 2, "mipp")
    for (variant in kernel_variants()) {
      moved <- with_kernels(variant, quiet_scores(x + 1e8, 2, "mipp"))
      expect_same_scores(moved, scores)
    }
  }
})
