test_that("equivalent responses give one fit", {
  x <- iris[1:4]
  fit <- pfc(x, iris$Species, 1)
  unused <- factor(iris$Species, c("none", levels(iris$Species)))
  indicators <- model.matrix(~ Species - 1, iris)
  codes <- as.integer(iris$Species)
  for (y in list(as.character(iris$Species), unused, indicators, codes)) {
    other <- pfc(x, y, 1)
    expect_same_span(other, fit, 1e-8)
    expect_equal(other$tests, fit$tests)
  }
  expect_identical(pfc(x, codes == 1)$d, 1L)
})

test_that("rows missing in x or y follow na.action", {
  data <- iris
  data$Species[3] <- NA
  data$Petal.Width[60] <- NA
  fit <- pfc(Species ~ ., data, na.action = na.exclude)
  complete <- pfc(Species ~ ., iris[-c(3, 60), ])
  expect_equal(coef(fit), coef(complete))
  expect_identical(which(is.na(unname(predict(fit)[, 1]))), c(3L, 60L))
  expect_output(print(fit), "2 observations deleted")
  expect_error(pfc(Species ~ ., data, na.action = na.fail), "missing")
  expect_error(pfc(Species ~ ., data, na.action = na.pass), "missing")
})

test_that("unusable responses are refused", {
  x <- iris[1:4]
  expect_error(pfc(x, 1:3), "3 values for 150 rows")
  expect_error(pfc(x, rep(1, 150)), "two values")
  expect_error(pfc(x, rep("a", 150)), "two values")
  expect_error(pfc(x, c(Inf, 1:149)), "infinite")
  expect_error(pfc(x, as.list(1:150)), "must be a factor")
  expect_error(pfc(x, factor(1:150)), "n > p \\+ r")
})
