test_that("cells deepen with their count and take their group's colour", {
  frame <- list(x = c(0, 3), y = c(0, 2))
  x <- c(rep(0.5, 9), 2.5, 7)
  y <- c(rep(1.5, 9), 0.5, 1)
  groups <- point_groups(rep(1:2, c(9, 2)), 11, col = c("red", "blue"))
  image <- as.matrix(shade_cells(cell_of(x, y, frame, 3:2), groups, 3:2))
  expect_identical(image, matrix(c("#FF0000", rep(NA, 4), "#BFBFFF"), 2))
})

test_that("many points become a raster, and an outlier keeps its symbol", {
  set.seed(1)
  scores <- cbind(a = c(rnorm(2e4), 9), b = c(rnorm(2e4), 8))
  drawing <- drawn(plot_scores(scores))
  points <- drawn_points(drawing)
  expect_length(drawing$C_raster, 1)
  expect_lt(nrow(points), 500)
  expect_equal(unlist(points[nrow(points), 1:2]), c(x = 9, y = 8))
})
