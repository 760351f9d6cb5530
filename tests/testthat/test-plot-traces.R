test_that("a series is drawn against its times", {
  x <- ts(plain_data(), start = 1900, frequency = 4)
  fit <- ngca(x, 2)
  lines <- lapply(drawn(plot(fit))$C_plotXY, `[[`, 1)
  for (k in 1:2) {
    expect_equal(lines[[k]]$x, c(time(x)))
    expect_equal(cor(lines[[k]]$y, predict(fit)[, k]), 1)
  }
  expect_gt(min(lines[[1]]$y), max(lines[[2]]$y))
  stretch <- drawn(plot(fit, type = "traces", xlim = c(1950, 1951)))
  expect_equal(stretch$C_plotXY[[1]][[1]]$x, 1950 + 0:4 / 4)
  expect_equal(nrow(drawn_points(drawn(plot(fit, components = 1:2)))), 500)
  fit$data <- NULL
  expect_error(plot(fit, type = "traces"), class = "ngca_no_data")
})

test_that("rows that were left out leave gaps", {
  fit <- ngca(replace(plain_data(), 5, NA), 2)
  expect_identical(which(is.na(shown_series(fit, 2L, NULL)$scores)), 5L)
})

test_that("a long trace keeps every spike and its gaps", {
  set.seed(1)
  values <- replace(rnorm(1e5), c(777, 1e5), c(-30, 40))
  values[5e4 + 1:999] <- NA
  trace <- trace_envelope(values, seq_along(values))
  expect_lte(length(trace$time), most_trace_points)
  expect_identical(range(trace$low, trace$high, na.rm = TRUE), c(-30, 40))
  expect_lt(abs(trace$time[which.min(trace$low)] - 777), 70)
  expect_true(all(trace$time[is.na(trace$low)] %in% (5e4 + 1:999)))
})
