skip_if_not_installed("generics")
skip_if_not_installed("tibble")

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
  expected <- tibble::tibble(method = "chf", d = 2, rank = 4, nobs = 150)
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
    expect_identical(rows[1:5], tibble::as_tibble(flowers))
    expect_equal(rows$.fittedNG2, expected)
  }
  rows <- generics::augment(fit, newdata = flowers[9:8, ])
  expect_equal(rows$.fittedNG2, expected[9:8])
  expect_error(generics::augment(fit, iris[1:9, ]), "`data` has 9 rows")
})

test_that("augment() follows rows that were reordered", {
  data <- data.frame(plain_data(), row.names = paste0("s", 1:500))
  back <- 500:1
  for (fit in list(ngca(data, 2), ngca(exp(data / 9), 2))) {
    rows <- generics::augment(fit, data[back, ])
    expect_identical(rows$.rownames, rownames(data)[back])
    expect_equal(rows$.fittedNG1, unname(predict(fit)[back, 1]))
  }
  rownames(data)[1] <- "stranger"
  expect_error(generics::augment(fit, data), "row names of `data`")
  fit <- ngca(tibble::as_tibble(data), 2)
  rows <- generics::augment(fit, tibble::as_tibble(data)[back, ])
  expect_equal(rows$.fittedNG2, predict(fit)[back, 2])
})

test_that("augment() leaves no scores of an earlier fit", {
  two <- generics::augment(ngca(iris[1:4], 2))
  one <- generics::augment(ngca(iris[1:4], 1), two)
  expect_named(one, c(names(iris)[1:4], ".fittedNG1"))
  expect_named(generics::augment(ngca(iris[1:4], 0), two), names(iris)[1:4])
})
