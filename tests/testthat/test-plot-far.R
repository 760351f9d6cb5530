test_that("only values that squash the rest are far", {
  set.seed(1)
  for (values in list(rnorm(500), rexp(500), rnorm(500, c(0, 50)), 1:3, 7)) {
    expect_equal(axis_view(values)$at, values)
  }
  expect_identical(near_range(c(1, numeric(499))), c(0, 1))
  bulk <- rnorm(500)
  view <- axis_view(c(-80, 300, bulk))
  expect_identical(view$side, c(-1L, 1L, integer(500)))
  expect_true(view$at[1] < min(bulk) && view$at[2] > max(bulk))
  expect_lt(diff(view$limits), 1.3 * diff(range(bulk)))
  expect_identical(axis_view(view$values, c(-99, 400))$at, view$values)
})

test_that("a far row stays in sight at the edge, and is named as far", {
  x <- plain_data()
  x[9, 3] <- 500
  fit <- ngca(x, 3)
  bulk <- range(predict(fit)[-9, 1])
  plots <- alist(
    plot(fit, components = 1), plot(fit, components = 1:2), plot(fit),
    biplot(fit)
  )
  for (code in plots) {
    drawing <- drawn(eval(code))
    expect_match(drawn_text(drawing), "1 far row .* NG1 = 22.3", all = FALSE)
    expect_lt(diff(drawing$C_plot_window[[1]][[1]]), 2)
    marks <- Filter(function(x) far_colour %in% x[[3]], drawing$C_polygon)
    expect_gt(min(marks[[1]][[1]], na.rm = TRUE), bulk[[2]])
  }
  whole <- drawn(plot(fit, components = 1:2, xlim = c(-1, 25)))
  expect_equal(max(drawn_points(whole)$x), predict(fit)[[9, 1]])
})
