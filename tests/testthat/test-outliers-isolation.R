test_that("the distances match a direct sum, with all kernels", {
  set.seed(1)
  for (case in list(c(5, 1, 3, 2), c(37, 3, 21, 5), c(600, 7, 256, 64))) {
    x <- matrix(rt(case[1] * case[2], 2), case[1])
    view <- list(
      center = numeric(case[2]), map = rep(1, case[2]), short_side = 0.5,
      weights = runif(case[2]), neighbours = case[4],
      references = x[seq_len(case[3]), , drop = FALSE]
    )
    bent <- asinh(ifelse(x < 0, x / 2, x)) * rep(view$weights, each = case[1])
    all <- as.matrix(dist(bent))[, seq_len(case[3])]
    direct <- apply(all, 1, function(d) mean(sort(d)[1 + seq_len(case[4])]))
    for (variant in kernel_variants()) {
      found <- with_kernels(variant, view_distances(view, as_table(x), 1L))
      expect_equal(found, unname(direct), tolerance = 1e-4)
    }
  }
})

test_that("spreads are those of plain R, and bounded for a wild value", {
  set.seed(2)
  x <- cbind(rnorm(500), rep(0:1, c(400, 100)), 3)
  spreads <- column_spreads(x)
  off <- abs(x[, 1] - median(x[, 1]))
  expect_equal(spreads$median, apply(x, 2, median))
  expect_equal(spreads$step, c(median(off), 1, 0))
  expect_equal(spreads$tied, c(0, 0.8, 1))
  expect_equal(spreads$scale, c(mean(off), 0.2, 0) * sqrt(pi / 2))
  expect_equal(spreads$skewness[2], 1.5)
  x[1, 1] <- 1e200
  expect_equal(column_spreads(x)$scale, spreads$scale, tolerance = 0.05)
})

test_that("the components recover skewed and heavy-tailed sources", {
  set.seed(3)
  sources <- cbind(rexp(3000), rt(3000, 3), gaussian_rows(3000, 4))
  x <- sources %*% gaussian_rows(6, 6)
  scores <- x %*% attr(ngca_outliers(x), "components")[, 1:2]
  expect_gt(min(apply(abs(cor(scores, sources[, 1:2])), 2, max)), 0.98)
})

test_that("mild outliers rank high without being flagged", {
  set.seed(4)
  odd <- ngca_outliers(with_group(2000, 12, 80, 3.5))
  expect_lt(sum(odd$outlier), 10)
  expect_gt(mean(rank(odd$score)[1:80]) / 2000, 0.9)
})

test_that("a row alone between clusters or inside a ring stands out", {
  set.seed(5)
  x <- clustered_rows(c(300, 300), 4, 16)
  x[1, ] <- colMeans(x)
  expect_identical(flagged(x), 1L)
  angle <- runif(500, 0, 2 * pi)
  ring <- cbind(cos(angle), sin(angle)) + 0.03 * gaussian_rows(500, 2)
  expect_gt(outlier_scores(ring, c(0, 0)), max(outlier_scores(ring)))
})
