frame <- as.data.frame(plain_data())

test_that("transformations are replayed on new rows", {
  fit <- ngca(~ scale(a) + log(b) + poly(c, 2) + e:g, frame, 2)
  expect_equal(unname(predict(fit, frame[1:3, ])), unname(predict(fit)[1:3, ]))
  design <- model.matrix(~ scale(a) + log(b) + poly(c, 2) + e:g - 1, frame)
  expect_equal(coef(fit), coef(ngca(design, 2)))
})

test_that("awkward names come back as given, and are never run", {
  names(frame) <- c("t 1990-2000", "2nd", "gr\u00f6\u00dfe", "stop('x')", "a`b")
  skip_if_not(l10n_info()[["UTF-8"]])
  for (fit in list(ngca(frame, 2), ngca(~., frame, 2))) {
    expect_equal(rownames(coef(fit)), names(frame))
    expect_equal(predict(fit, frame[5:1]), predict(fit))
  }
})

test_that("subset is evaluated in the data, then the formula's environment", {
  fit_above <- function(limit) ngca(~., frame, 2, subset = c > limit)
  kept <- frame[frame$c > -1, ]
  expect_equal(predict(fit_above(-1)), predict(ngca(kept, 2)))
})

test_that("a subtracted variable is neither checked nor needed again", {
  labelled <- cbind(frame, label = c(NA, rep("x", 499)))
  fit <- ngca(~ . - label, labelled, 2)
  expect_equal(nobs(fit), 500)
  expect_equal(predict(fit, frame), predict(ngca(frame, 2)))
})

test_that("a stray object does not stand in for a missing column", {
  a <- rnorm(500)
  expect_error(predict(ngca(~., frame, 1), frame[-1]), "lacks column `a`")
  b <- runif(500)
  expect_error(predict(ngca(~ a + b, d = 1), frame[3:4]), "columns `a`, `b`")
})

test_that("formulas that make no sense are refused", {
  expect_error(ngca(a ~ b + c, frame, 1), "no response")
  expect_error(ngca(~1, frame, 1), "no variables")
  expect_error(ngca(~ a + b, 1), "`data` must be")
  expect_error(ngca(~., frame, 1, "chf"), "`method = `")
})
