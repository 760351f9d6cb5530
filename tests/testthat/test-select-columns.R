test_that("blocks of rows give the plain standardised products", {
  set.seed(1)
  x <- gaussian_matrix(1100, 2000) * 1e-3 + 1e4
  table <- standard_table(x)
  a <- gaussian_matrix(1100, 2)
  expect_gt(length(over_row_blocks(table, identity)), 1)
  expect_equal(
    mean_products(table, a), crossprod(a, standardised(x)) / 1100,
    tolerance = 1e-6
  )
})

test_that("rounding is not taken for signal, but a binary variable is", {
  set.seed(2)
  x <- gaussian_matrix(600, 30)
  x[, 1:5] <- round(x[, 1:5])
  x[, 6:10] <- round(3 * x[, 6:10])
  expect_identical(ngca(x, sparse = TRUE)$d, 0L)
  x[, 20] <- x[, 20] > 0
  expect_identical(ngca(x, sparse = TRUE)$sparse$variables, 20L)
})

test_that("the blur follows the values, not their order", {
  set.seed(3)
  x <- cbind(round(3 * gaussian_matrix(200, 3)), rnorm(200))
  blurred <- function(x) {
    standard_columns(selection_table(standard_table(x)), 1:4)
  }
  rows <- sample(200)
  expect_equal(blurred(x[rows, 4:1]), blurred(x)[rows, 4:1])
  expect_equal(colMeans(blurred(x)^2), rep(1, 4))
})

test_that("rounded signal variables and repeated rows give the same choice", {
  set.seed(4)
  case <- sparse_data("mixture", 400, 120)
  rounded <- ngca(round(case$x * 4), 2, sparse = TRUE)
  expect_identical(unname(rounded$sparse$variables), case$variables)
  expect_lt(signal_error(case, rounded), 0.1)
  fit <- ngca(case$x, 2, sparse = TRUE)
  repeated <- ngca(case$x[rep(1:400, 5), ], 2, sparse = TRUE)
  expect_identical(repeated$sparse, fit$sparse)
})
