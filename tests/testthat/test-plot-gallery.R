test_that("many components get a density each, under their kinds", {
  set.seed(1)
  fit <- ngca(cbind(matrix(rexp(7000), 1000), runif(1000)), 8)
  titles <- paste0("NG", 1:8, rep(c(": skewed", ": light tails"), c(7, 1)))
  drawing <- drawn({
    before <- par("mar")
    plot(fit, main = "Eight")
    expect_identical(par("mar"), before)
  })
  expect_true(all(c(titles, "Eight") %in% drawn_text(drawing)))
  expect_length(drawing$C_polygon, 8)
  text <- drawn_text(drawn(plot(fit, type = "density", components = c(8, 2))))
  expect_identical(intersect(text, titles), titles[c(8, 2)])
  expect_silent(drawn(plot(fit, rep(1:2, 500), xlim = c(0, 1)), 2, 2))
  expect_length(drawn(plot(fit, pch = 1))$C_plot_new, 36)
  expect_error(plot(fit, type = "density", pch = 1), "`pch` does not apply")
  expect_error(plot(fit, type = "pie"), "`type`")
  expect_error(plot(fit, part = "gaussian", type = "density"), "`type` does")
})

test_that("the grid holds every panel, with no empty row or column", {
  for (count in 1:70) {
    grid <- panel_grid(count, c(9, 5))
    expect_gte(prod(grid), count)
    expect_lt(max(prod(grid) - grid), count)
  }
})
