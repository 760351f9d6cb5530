test_that("the heat map shows the variables' correlations with the scores", {
  fit <- ngca(iris[1:4], 2)
  direct <- cor(iris[1:4], predict(fit))
  expect_equal(mapped_loadings(fit, 1:2)$values, direct)
  drawing <- drawn(plot(fit, type = "loadings", col = c("blue", "red")))
  expect_identical(drawing$C_rect[[1]]$col, c("blue", "red")[1 + (direct > 0)])
  expect_true(all(names(iris)[1:4] %in% drawn_text(drawing)))
  expect_error(plot(fit, iris$Species, type = "loadings"), "`group` does not")
})

test_that("of many variables it keeps the strongest, and says so", {
  set.seed(1)
  x <- cbind(matrix(rnorm(200 * 150), 200), signal = rexp(200)^2)
  fit <- ngca(unname(x), 1, sparse = TRUE)
  text <- drawn_text(drawn(plot(fit, type = "loadings")))
  expect_true(all(c("151", "The strongest 64 of 151 variables.") %in% text))
})
