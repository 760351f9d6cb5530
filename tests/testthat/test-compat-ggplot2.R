skip_if_not_installed("ggplot2")

layer_of <- function(object, layer, ...) {
  ggplot2::layer_data(ggplot2::autoplot(object, ...), layer)
}

test_that("a fit's scores are drawn, by group, for every d", {
  fit <- ngca(iris[1:4], 3)
  points <- layer_of(fit, 1, group = iris$Species, components = 2:1)
  expect_equal(cbind(points$y, points$x), unname(predict(fit)[, 1:2]))
  expect_equal(points$group, as.integer(iris$Species), ignore_attr = TRUE)
  expect_equal(nrow(layer_of(fit, 1)), 3 * 150)
  curve <- layer_of(fit, 1, components = 1)
  expect_equal(sum(curve$y) * diff(curve$x[1:2]), 1)
  expect_equal(nlevels(layer_of(ngca(iris[1:4], 0), 3)$PANEL), 2)
})

test_that("many rows are binned", {
  set.seed(1)
  fit <- ngca(ngca_sim("mixture", 6000, 3)$x, 2)
  expect_equal(sum(layer_of(fit, 1)$count), 6000)
})

test_that("a region's ellipses and intervals surround the coefficients", {
  set.seed(2)
  region <- ngca_region(ngca(ngca_sim("gamma", 500, 4)$x, 2), type = "wald")
  outlines <- layer_of(region, 1)
  tips <- layer_of(region, 3)
  middles <- tapply(outlines$x, outlines$group, function(x) mean(range(x)))
  expect_equal(sort(as.vector(middles)), sort(tips$x), tolerance = 1e-3)
  intervals <- layer_of(region, 2, components = 1)
  expect_true(all(intervals$xmin < intervals$x & intervals$x < intervals$xmax))
})

test_that("a choice of d shows the evidence and its cutoff", {
  choice <- ngca_dim(iris[1:4])
  expect_equal(sinh(layer_of(choice, 1)$y), choice$evidence$evidence)
  expect_equal(sinh(layer_of(choice, 2)$ymax), choice$evidence$cutoff)
})

test_that("every type of plot has its ggplot", {
  skip_if_not_installed("ggplot2")
  x <- ts(replace(plain_data(), 1009, 500), start = 1900)
  fit <- ngca(x, 3)
  built <- function(...) ggplot2::ggplot_build(ggplot2::autoplot(fit, ...))
  traces <- built()$data[[1]]
  expect_equal(cor(traces$ymin[traces$group == 2], predict(fit)[, 2]), 1)
  gallery <- built(type = "density", components = c("NG1", "NG3"))
  expect_equal(
    levels(gallery$layout$layout$title), c("NG1: few rows", "NG3: light tails")
  )
  expect_equal(nrow(built(type = "density", group = 1:500 %% 2)$data[[3]]), 1)
  cells <- ggplot2::autoplot(fit, type = "loadings")$data
  expect_equal(cells$value, c(cor(x, predict(fit))))
  scatter <- built(components = 1:2)$data
  expect_identical(vapply(scatter, nrow, 0L), c(499L, 1L))
  expect_lt(scatter[[2]]$x, 1)
})
