data <- as.data.frame(plain_data())

test_that("declared codes for missing values are missing", {
  gaps <- data
  gaps$b[1:12] <- NA
  data$b <- structure(replace(data$b, 1:12, c(-99, 900, 950)),
    na_values = -99, na_range = c(900, Inf),
    class = c("haven_labelled_spss", "double")
  )
  expect_equal(predict(ngca(data, 2)), predict(ngca(gaps, 2)))
  fit <- ngca(~ a + sqrt(b) + c, data, 2)
  expect_equal(predict(fit), predict(ngca(~ a + sqrt(b) + c, gaps, 2)))
  expect_true(all(is.na(predict(fit, data)[1:12, ])))
})

test_that("packed columns are unpacked, and distances refused", {
  expect_error(ngca(dist(iris[1:4])), "not dist", class = "ngca_error")
  skip_if_not_installed("bit")
  data$flag <- data$c > 1
  expected <- coef(ngca(data, 2))
  data$flag <- bit::as.bit(data$flag)
  expect_equal(coef(ngca(data, 2)), expected)
  expect_equal(coef(ngca(~., data, 2)), expected)
})

test_that("a column without a name is given by its position", {
  file <- setNames(data.frame(paste0("r", 1:500), data), c("", names(data)))
  expect_error(ngca(file), "column 1 \\(character\\)")
  expect_error(ngca(~., file), "Name or drop column 1")
})

test_that("a huge sparse matrix is refused before it is filled in", {
  skip_if_not_installed("Matrix")
  huge <- Matrix::sparseMatrix(1, 1, x = 1, dims = c(1e6, 1e5))
  expect_error(ngca(huge), "1,000,000,000 cells", class = "ngca_too_large")
  expect_error(ngca(~., huge), class = "ngca_too_large")
})
