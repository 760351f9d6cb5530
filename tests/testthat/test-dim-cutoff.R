cutoff_choice <- function(x, ...) {
  gaussian_cutoff_dimension(whiten_data(x)$y, list(threads = 1L), ...)
}

test_that("the cutoff counts the components", {
  set.seed(1)
  x <- ngca_sim("mixture", 300, 5)$x
  chosen <- cutoff_choice(x, replicates = 19)
  expect_identical(chosen$d, 2L)
  expect_identical(with(chosen$evidence, evidence > cutoff), 1:5 <= 2)
})

test_that("the cutoff is the right order statistic of Gaussian fits", {
  set.seed(2)
  x <- gaussian_matrix(100, 3)
  set.seed(3)
  chosen <- cutoff_choice(x, replicates = 9, level = 0.2)
  set.seed(3)
  largest <- replicate(9, {
    fit <- suppressWarnings(ngca(gaussian_matrix(100, 3), 1, "mipp"))
    fit$details$eigenvalues[[1]] * (fit$details$kept > 0)
  })
  expect_equal(chosen$evidence$cutoff, rep(sort(largest)[[8]], 3))
})

test_that("too few replicates for the level are refused", {
  expect_error(cutoff_choice(faithful, replicates = 10), "at least 19")
})
