x <- plain_data()

test_that("every container gives the fit of the same numbers", {
  counts <- cbind(round(100 * x), z = x[, 3] > x[, 4]^2)
  expected <- coef(ngca(counts, 2))
  whole <- counts
  storage.mode(whole) <- "integer"
  frame <- transform(as.data.frame(whole), z = z > 0)
  for (data in list(whole, frame, ts(counts), I(counts))) {
    expect_equal(coef(ngca(data, 2)), expected)
  }
  skip_if_not_installed("Matrix")
  skip_if_not_installed("tibble")
  skip_if_not_installed("data.table")
  others <- list(
    Matrix::Matrix(counts), Matrix::Matrix(counts, sparse = TRUE),
    tibble::as_tibble(frame), data.table::as.data.table(frame)
  )
  for (data in others) {
    expect_equal(coef(ngca(data, 2)), expected)
    expect_equal(coef(ngca(~., data, 2)), expected)
  }
})

test_that("one error names every column that is not numeric", {
  frame <- data.frame(x, s = "a", f = gl(2, 250), t = Sys.Date())
  named <- "`s` \\(character\\), `f` \\(factor\\), `t` \\(Date\\)"
  expect_error(ngca(frame, 1), named)
  expect_error(ngca(~., frame, 1), named)
  expect_error(ngca(as.matrix(frame), 1), "not character matrix")
  expect_error(ngca(list(1, 2), 1), "not list")
  expect_error(ngca(array(0, c(9, 2, 2)), 1), "not array")
})

test_that("one error names every column with an infinite value", {
  x[1, c("a", "e")] <- c(Inf, -Inf)
  expect_error(ngca(x, 1), "infinite values in columns `a`, `e`")
  expect_error(ngca(unname(x), 1), "columns 1, 4")
  frame <- data.frame(x, s = "a")
  expect_error(ngca(frame, 1), "`s`.*`a`, `e`")
  expect_error(ngca(~., frame, 1), "`s`.*`a`, `e`")
})

test_that("a matrix inside a data frame counts as its columns", {
  frame <- data.frame(a = x[, 1], m = I(x[, 2:5]))
  fit <- ngca(frame, 2)
  expect_equal(rownames(coef(fit)), c("a", "mb", "mc", "me", "mg"))
  expect_equal(predict(fit, frame[2:1]), predict(ngca(x, 2)))
})

test_that("mapped rows match plain R for any shape, subset and kernel", {
  set.seed(2)
  for (variant in ngca:::kernel_variants()) {
    for (n in c(1, 7, 512, 513, 9001)) {
      p <- sample(9, 1)
      data <- matrix(sample(99L, n * p, TRUE), n)
      center <- rnorm(p)
      map <- matrix(rnorm(p * 3), p)
      expected <- sweep(data, 2, center) %*% map
      rows <- sample(n, 5, TRUE)
      table <- ngca:::as_table(if (n %% 2) data else as.data.frame(data + 0))
      mapped <- function(table) {
        ngca:::with_kernels(variant, ngca:::map_rows(table, center, map))
      }
      expect_equal(mapped(table), expected)
      expect_equal(mapped(ngca:::table_rows(table, rows)), expected[rows, ])
      expect_equal(
        drop(mapped(ngca:::table_block(table, n - 1, 1))), expected[n, ]
      )
    }
  }
})
