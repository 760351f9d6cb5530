test_that("tall data are fitted to all rows, whatever their order", {
  set.seed(1)
  case <- lined_groups(c(5e4, 2e4, 700), 3, 5)
  fit <- ngca_clusters(case$x, 3, threads = 2)
  expect_gt(agreement(fit$cluster, case$group), 0.99)
  expect_equal(fit$mixture$shares, c(500, 200, 7) / 707, tolerance = 0.01)
  expect_identical(ngca_clusters(case$x, 3, threads = 1)$mixture, fit$mixture)
  rows <- sample(70700)
  expect_identical(ngca_clusters(case$x[rows, ], 3)$cluster, fit$cluster[rows])
})

test_that("a rare distinct row is not lost to the sample", {
  fit <- ngca_clusters(c(numeric(9999), 1), 2)
  expect_identical(fit$cluster, rep(1:2, c(9999, 1)))
})

test_that("means and deviations are those of the groups", {
  fit <- ngca_clusters(iris[1:4], 3)
  by_group <- function(f) sapply(iris[1:4], tapply, fit$cluster, f)
  expect_equal(fit$means, by_group(mean))
  expect_equal(fit$deviations, by_group(sd))
})

test_that("a refit of some rows is the fit of those rows", {
  rows <- c(150:31, 40:50)
  refit <- refit_clusters(open_table(iris[1:4], NULL, 1L), rows, 3L)
  fit <- ngca_clusters(iris[rows, 1:4], 3)
  expect_identical(refit$cluster, unname(fit$cluster))
  expect_equal(predict(refit, iris), predict(fit, iris))
})
