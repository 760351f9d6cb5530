skip_if_not_installed("generics")

test_that("tidy() agrees with coef(), vcov() and confint()", {
  fit <- ngca(iris[1:4], 2)
  table <- generics::tidy(fit, conf.int = TRUE, conf.level = 0.9)
  expect_identical(table$estimate, coef(fit)[as.matrix(table[1:2])])
  expect_equal(table$std.error, unname(sqrt(diag(vcov(fit)))))
  expect_equal(table$conf.high, unname(confint(fit, level = 0.9)[, 2]))
})

test_that("tidy() keeps its columns without errors, names or components", {
  x <- unname(as.matrix(iris[1:4]))
  table <- generics::tidy(ngca(x, 1, method = "cumulant"))
  expect_identical(table$term, as.character(1:4))
  expect_identical(table$std.error, rep(NA_real_, 4))
  expect_identical(generics::tidy(ngca(x, 0)), table[0, ])
})

test_that("glance() is one row", {
  row <- generics::glance(ngca(iris[1:4], 2, method = "chf"))
  expected <- data.frame(method = "chf", d = 2, rank = 4, nobs = 150)
  expect_equal(row[names(expected)], expected)
})

test_that("augment() puts each score beside its row", {
  flowers <- iris
  flowers[3, 1] <- NA
  for (action in c(na.omit, na.exclude)) {
    fit <- ngca(~ . - Species, flowers, 2, na.action = action)
    expected <- unname(predict(fit, flowers)[, 2])
    expect_equal(generics::augment(fit)$.fittedNG2, expected)
    rows <- generics::augment(fit, flowers)
    expect_identical(rows[1:5], flowers)
    expect_equal(rows$.fittedNG2, expected)
  }
  rows <- generics::augment(fit, newdata = flowers[9:8, ])
  expect_equal(rows$.fittedNG2, expected[9:8])
  expect_error(generics::augment(fit, iris[1:9, ]), "`data` has 9 rows")
})
