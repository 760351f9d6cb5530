test_that("the plot shows the scores by group, without the wild rows", {
  x <- iris[1:4]
  x[7, 3] <- 140
  x[9, 2] <- NA
  fit <- ngca_clusters(x, 3, na.action = na.exclude)
  drawing <- drawn(plot(fit))
  points <- drawn_points(drawing)
  expect_equal(points$x, unname(sort(predict(fit)[-7, 1])))
  expect_length(unique(points$col), 3)
  expect_true(all(c("group 3", "1 far row not shown") %in% drawn_text(drawing)))
  expect_true("setosa" %in% drawn_text(drawn(plot(fit, iris$Species, 1))))
  expect_identical(nrow(drawn_points(drawn(plot(fit, xlim = c(-9, 9))))), 149L)
  expect_error(plot(fit, components = 3), "from 1 to 2")
})

test_that("autoplot() shows the same scores", {
  skip_if_not_installed("ggplot2")
  fit <- ngca_clusters(iris[1:4], 3)
  points <- ggplot2::layer_data(ggplot2::autoplot(fit))
  expect_equal(cbind(points$x, points$y), unname(predict(fit)))
  expect_identical(agreement(points$colour, fit$cluster), 1)
})
