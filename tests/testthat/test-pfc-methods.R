test_that("predict applies the formula and matches columns by name", {
  fit <- pfc(mpg ~ scale(wt) + log(hp) + qsec, mtcars, 1, subset = cyl > 4)
  expect_identical(nobs(fit), 21L)
  rows <- mtcars[mtcars$cyl > 4, c("qsec", "hp", "wt")]
  expect_equal(predict(fit, rows[1:2, ]), predict(fit)[1:2, , drop = FALSE])
  expect_error(predict(fit, rows[1:2]), "`wt`")
  expect_identical(update(fit, d = 2)$d, 2L)
})

test_that("plots show the classes, or the response against the scores", {
  text <- drawn_text(drawn(plot(pfc(Species ~ ., iris))))
  expect_true(all(c("PFC1", "PFC2", "setosa") %in% text))
  fit <- pfc(mpg ~ wt + hp + qsec, mtcars, 1)
  drawing <- drawn(plot(fit))
  expect_true("mpg" %in% drawn_text(drawing))
  expect_equal(drawn_points(drawing)$y, mtcars$mpg[order(predict(fit))])
  expect_error(plot(update(fit, d = 0)), "no components")
})
