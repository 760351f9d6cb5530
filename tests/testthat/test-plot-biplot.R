test_that("arrows are standardised coefficients or correlations", {
  x <- as.matrix(iris[1:4])
  fit <- ngca(x, 2)
  drawing <- drawn({
    weights <- biplot(fit, iris$Species)
    correlations <- biplot(fit, arrows = "correlations", top = 3)
  })
  expect_equal(weights, coef(fit) * apply(x, 2, sd) * sqrt(149 / 150))
  expect_equal(correlations, cor(x, predict(fit)))
  expect_length(intersect(colnames(x), drawn_text(drawing)), 3)
})

test_that("one component, no names and a constant column are drawn", {
  x <- unname(cbind(as.matrix(iris[1:4]), 1))
  for (d in 1:2) {
    fit <- suppressMessages(ngca(x, d))
    text <- drawn_text(drawn(expect_silent(biplot(fit))))
    expect_identical(intersect(as.character(1:5), text), as.character(1:4))
  }
})

test_that("labels never overlap", {
  set.seed(1)
  for (trial in 1:20) {
    half <- cbind(runif(12, 0.1, 0.5), 0.1)
    at <- separate_boxes(gaussian_matrix(12, 2) / 4, half)
    apart <- function(k) {
      abs(outer(at[, k], at[, k], "-")) >= outer(half[, k], half[, k], "+")
    }
    expect_equal(sum(!apart(1) & !apart(2)), 12)
  }
})

test_that("a biplot needs one or two components", {
  expect_error(biplot(ngca(iris[1:4], 0)), "no components")
  expect_error(biplot(ngca(iris[1:4], 3), components = 1:3), "one or two")
})
