test_that("three slipped decimal points change neither k nor the other rows", {
  set.seed(1)
  x <- lined_groups(c(70, 60, 50))$x + 30
  clean <- ngca_clusters(x, 1:5)
  rows <- c(5L, 80L, 150L)
  for (slip in c(10, 0.1, 1e250)) {
    for (columns in list(2, 2:4)) {
      y <- x
      y[cbind(rows, columns)] <- slip * y[cbind(rows, columns)]
      fit <- ngca_clusters(y, 1:5)
      expect_identical(fit$lone_rows, rows)
      expect_identical(fit$k, 3L)
      expect_identical(agreement(fit$cluster[-rows], clean$cluster[-rows]), 1)
      expect_equal(fit$means[, 2:4], clean$means[, 2:4], tolerance = 0.01)
    }
  }
})

test_that("a value that only the other columns betray is mended", {
  set.seed(2)
  x <- rnorm(200) + 0.05 * gaussian_rows(200, 4)
  truth <- x[7, 2]
  x[7, 2] <- truth + 1
  x[9, ] <- c(30, -30, 30, -30)
  mended <- mend_lone_rows(x)
  expect_setequal(mended$lone, c(7, 9))
  expect_identical(mended$drop, 9L)
  expect_lt(abs(mended$x[7, 2] - truth), 0.2)
  expect_length(mend_lone_rows(gaussian_rows(2000, 6))$lone, 0)
})
