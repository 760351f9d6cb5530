test_that("the plot shows the scores by group, and a wild row at the edge", {
  x <- iris[1:4]
  x[7, 3] <- 140
  x[9, 2] <- NA
  fit <- ngca_clusters(x, 3, na.action = na.exclude)
  drawing <- drawn(plot(fit))
  points <- drawn_points(drawing)
  expect_true(all(predict(fit)[-c(7, 9), 1] %in% points$x))
  expect_lt(max(abs(points$x)), 5)
  expect_length(unique(points$col), 3)
  expect_true("group 3" %in% drawn_text(drawing))
  expect_true("setosa" %in% drawn_text(drawn(plot(fit, iris$Species, 1))))
  expect_error(plot(fit, components = 3), "from 1 to 2")
})

test_that("autoplot() shows the same scores", {
  skip_if_not_installed("ggplot2")
  fit <- ngca_clusters(iris[1:4], 3)
  points <- ggplot2::layer_data(ggplot2::autoplot(fit))
  expect_equal(cbind(points$x, points$y), unname(predict(fit)))
  expect_identical(agreement(points$colour, fit$cluster), 1)
})
