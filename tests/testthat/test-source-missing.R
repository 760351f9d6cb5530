gaps <- plain_data()
gaps[c(3, 9), "b"] <- c(NA, NaN)

test_that("the record of omitted rows is the one that stats makes", {
  named <- `rownames<-`(gaps, paste0("r", 1:500))
  for (data in list(gaps, named, as.data.frame(gaps))) {
    expect_equal(na.action(ngca(data, 1)), na.action(na.omit(data)))
    fit <- ngca(data, 1, na.action = "na.exclude")
    expect_equal(na.action(fit), na.action(na.exclude(data)))
    expect_equal(nobs(fit), 498)
    expect_equal(nrow(residuals(fit)), 500)
  }
  fit <- ngca(named, 1, na.action = na.exclude)
  expect_equal(rownames(predict(fit)), rownames(named))
})

test_that("missing whole numbers and logicals are found", {
  frame <- data.frame(gaps, i = c(NA, 2:500), l = c(gaps[-1, 3] > 1, NA))
  expect_equal(as.vector(na.action(ngca(frame, 1))), c(1, 3, 9, 500))
})

test_that("other actions are applied to the data", {
  expect_error(ngca(gaps, 1, na.action = na.fail), "missing values")
  expect_error(ngca(gaps, 1, na.action = na.pass), "left missing.*`b`")
  fill <- function(x) replace(x, is.na(x), 1)
  expect_equal(
    predict(ngca(gaps, 1, na.action = fill)), predict(ngca(fill(gaps), 1))
  )
  wrapped <- ngca(gaps, 1, na.action = function(x) na.exclude(x))
  expect_equal(which(is.na(predict(wrapped))), c(3, 9))
})

test_that("a column with no values is named", {
  expect_error(ngca(cbind(gaps, z = NA), 1), "no values in column `z`")
})
