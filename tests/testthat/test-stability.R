test_that("a source is found again, and noise is not", {
  set.seed(1)
  fit <- ngca(cbind(rexp(400), matrix(rnorm(2800), 400)), 2)
  stability <- ngca_stability(fit, 20)
  expect_identical(dim(stability$similarities), c(20L, 2L))
  expect_identical(stability$table["NG1", "found"], 1)
  expect_lt(stability$table["NG2", "found"], 0.6)
  expect_output(print(stability), "under 80% of the resamples: NG2")
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  expect_silent(plot(stability, main = "Stability"))
})

test_that("a similarity is the correlation with a plain refit's scores", {
  set.seed(2)
  x <- cbind(rexp(300), runif(300), rnorm(300)) %*% matrix(rnorm(9), 3)
  fit <- ngca(x, 2)
  counts <- rep(0:1, c(60, 240))
  direct <- abs(cor(predict(fit), predict(ngca(x[counts > 0, ], 2), x)))
  found <- refound_components(counts, fit, all_rows(fit))
  expect_equal(found$matched, unname(apply(direct, 1, max)), tolerance = 1e-4)
})

test_that("a ring has a steadier plane than axes", {
  set.seed(3)
  stability <- ngca_stability(ngca(ngca_sim("ring", 400, 4)$x, 2), 20)
  expect_gt(min(stability$table$in_subspace), 0.99)
  expect_lt(min(stability$similarities), 0.9)
})

test_that("matches are one to one, closest first", {
  similarity <- rbind(c(0.8, 0.3), c(0.9, 0.1))
  expect_identical(matched_similarities(similarity), c(0.3, 0.9))
})

test_that("real groups are found again, and a forced split is not", {
  set.seed(4)
  x <- matrix(rnorm(900), 300) + rep(c(0, 9), c(200, 100))
  x[5, 1] <- NA
  two <- ngca_stability(ngca_clusters(x, 2, na.action = na.exclude), 5)
  expect_identical(two$table$similarity, c(1, 1))
  expect_output(print(two), "Every group")
  expect_lt(min(ngca_stability(ngca_clusters(x, 4), 5)$table$found), 0.7)
})

test_that("every kind of fit follows the seed", {
  set.seed(5)
  x <- cbind(rexp(200), runif(200), rnorm(200))
  fits <- list(
    ngca(x, 3), ngca(x, 1, "mipp"), ngca(x, 1, id = rep(1:50, 4)),
    ngca(x, 1, serial = TRUE), ngca(x, 1, weights = runif(200, 1, 2)),
    ngca(x, 1, adjust = data.frame(a = rnorm(200))), ngca(rbind(x, x), 2),
    ngca(x, 1, center = c(1, 0.5, 0), cov = diag(c(1, 1 / 12, 1))),
    ngca(cbind(x, rnorm(200) / 100), 1, rank = 3)
  )
  for (fit in fits) {
    set.seed(6)
    first <- ngca_stability(fit, 3)
    set.seed(6)
    expect_identical(ngca_stability(fit, 3), first)
    expect_gt(first$table$similarity[[1]], 0.9)
  }
})

test_that("what cannot be resampled is refused", {
  expect_error(ngca_stability(iris), "result of ngca")
  expect_error(ngca_stability(ngca(iris[1:4], 0)), "no components")
  expect_error(ngca_stability(ngca(iris[1:4], 1), 1), "replicates")
  expect_error(ngca_stability(ngca_clusters(iris[1:4], 1)), "one group")
  expect_error(
    ngca_stability(ngca_clusters(faithful, 2, keep_data = FALSE)),
    class = "ngca_no_data"
  )
})
