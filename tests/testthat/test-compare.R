test_that("a comparison holds each method's own fit, and their angles", {
  x <- log(iris[1:4])
  result <- ngca_compare(x, 2, c("cumulant", "mipp"),
    settings = list(mipp = list(functions = 50))
  )
  mipp <- ngca(x, 2, "mipp", functions = 50)
  expect_identical(coef(result$fits$mipp), coef(mipp))
  expect_identical(coef(update(result$fits$mipp)), coef(mipp))
  expect_equal(result$table$negentropy[[2]], sum(mipp$negentropy))
  least <- min(cancor(predict(mipp), predict(result$fits$cumulant))$cor)
  expect_equal(result$angles["mipp", "cumulant"], acos(least) * 180 / pi)
  expect_output(print(result), "cumulant.*Largest angle")
  expect_true("Negentropy" %in% drawn_text(drawn(plot(result))))
})

test_that("data messages come once, and general arguments reach every fit", {
  x <- cbind(faithful, constant = 1)
  x[2, 1] <- NA
  messages <- capture_messages(
    result <- ngca_compare(x, 1, c("hessian", "sngca"), na.action = na.exclude)
  )
  expect_length(messages, 1)
  expect_identical(nrow(predict(result$fits$sngca)), nrow(x))
})

test_that("methods that would refuse are left out aloud", {
  expect_message(methods <- affordable_methods(70), "\"cumulant\", \"sdp\"")
  expect_setequal(c(methods, "cumulant", "sdp"), names(estimators()))
})

test_that("bad methods and settings are refused", {
  expect_error(ngca_compare(faithful, 1, "pca"), "`methods` must be one of")
  expect_error(ngca_compare(faithful, 1, c("sdp", "sdp")), "distinct")
  expect_error(ngca_compare(faithful, 1, "sdp", list(mipp = list())), "named")
  expect_error(ngca_compare(faithful, 1, "sdp", list(sdp = list(a = 1))), "`a`")
  expect_error(ngca_compare(faithful, 3, "sdp"), "`d`")
})
