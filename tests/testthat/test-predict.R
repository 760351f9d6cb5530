x <- plain_data()
fit <- ngca(x, 2)

test_that("scores and parts follow their formulas", {
  centred <- sweep(x, 2, colMeans(x))
  expect_equal(predict(fit), centred %*% coef(fit))
  expect_white(cbind(predict(fit), predict(fit, part = "gaussian")))
  regression <- lm(x ~ predict(fit))
  expect_equal(fitted(fit), fitted(regression), ignore_attr = TRUE)
  expect_equal(residuals(fit), residuals(regression), ignore_attr = TRUE)
  expect_equal(fitted(fit, x[1:2, 5:1]), fitted(fit)[1:2, ])
})

test_that("new columns are matched by name", {
  expected <- predict(fit)
  extra <- data.frame(label = "z", x[, 5:1], other = Inf)
  for (model in list(fit, ngca(~., x, 2))) {
    expect_equal(predict(model, extra), expected)
    expect_equal(predict(model, x[7, 5:1]), expected[7, , drop = FALSE])
    expect_equal(dim(predict(model, extra[0, ])), c(0, 2))
    expect_error(predict(model, x[, -c(2, 4)]), "lacks columns `b`, `e`")
    expect_error(predict(model, transform(extra, a = "1")), "`a` \\(character")
  }
  expect_equal(predict(fit, unname(x)), expected)
  expect_error(predict(fit, unname(x)[, -1]), "5 variables, not 4")
  expect_error(predict(fit, cbind(x, a = 1)), "more than once")
  expect_error(predict(fit, new_data = x), "`new_data`.*newdata")
})

test_that("missing new values give NA, and infinite ones an error", {
  x[2, 3] <- NaN
  expect_equal(which(is.na(predict(fit, x)[, 2])), 2)
  x[4, 1] <- Inf
  expect_error(predict(fit, x), "infinite values in column `a`")
})

test_that("row names are carried through", {
  cars <- ngca(mtcars[c(1, 3:6)], 1)
  expect_equal(rownames(predict(cars)), rownames(mtcars))
  expect_equal(dimnames(residuals(cars)), dimnames(mtcars[c(1, 3:6)]))
})

test_that("scores keep the rows' numbers when some rows are left out", {
  air <- airquality[1:4]
  for (fit in list(ngca(air, 1), ngca(as.matrix(air), 1), ngca(~., air, 1))) {
    expect_identical(rownames(predict(fit)), rownames(na.omit(air)))
    expect_identical(rownames(residuals(fit)), rownames(na.omit(air)))
  }
})
