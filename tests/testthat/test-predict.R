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

test_that("chosen components are scored, fitted and removed", {
  x <- plain_data()
  fit <- ngca(x, 3)
  scores <- predict(fit)
  expect_equal(predict(fit, components = c("NG3", "NG1")), scores[, c(3, 1)])
  expect_equal(
    predict(fit, part = "gaussian", components = "G2"),
    predict(fit, part = "gaussian")[, 2, drop = FALSE]
  )
  direct <- lm(x ~ scores[, 2])
  expect_equal(fitted(fit, components = 2), fitted(direct), ignore_attr = TRUE)
  cleaned <- residuals(fit, components = 2)
  expect_equal(cleaned, residuals(direct), ignore_attr = TRUE)
  expect_equal(cleaned %*% coef(fit), scores * rep(c(1, 0, 1), each = 500))
  expect_equal(residuals(fit, components = integer()), centred(x))
  expect_error(residuals(fit, components = "G1"), "`components`")
})

test_that("a series keeps its times, also across gaps", {
  x <- ts(plain_data(), start = c(1990, 3), frequency = 12)
  x[7, 2] <- NA
  fits <- list(
    ngca(x, 2), ngca(x, 1), ngca(~., x, 2), ngca(x, 2, na.action = na.exclude)
  )
  for (fit in fits) {
    for (result in list(predict(fit), fitted(fit), residuals(fit))) {
      expect_identical(tsp(result), tsp(x))
      expect_identical(class(result), class(ts(unclass(result))))
      expect_identical(which(is.na(result[, 1])), 7L)
    }
    expect_equal(c(predict(fit)), c(predict(fit, x[, ][1:500, ])))
    late <- window(x, 2020)
    expect_equal(predict(fit, late), window(predict(fit), 2020))
    expect_false(is.ts(predict(fit, x[1:3, ])))
    expect_verbs(fit, x[1:5, ])
  }
  expect_false(is.ts(predict(ngca(~., x, 2, subset = a > 0.1))))
  expect_identical(tsp(predict(ngca(x[, 1], 1))), tsp(x))
  expect_identical(tsp(predict(ngca(x, 0))), tsp(x))
  expect_output(print(predict(ngca(x, 0))))
})
