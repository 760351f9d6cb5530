test_that("an ellipse is the shadow of the region on a variable", {
  set.seed(1)
  x <- ngca_sim("super_sub", 3000, 4)$x
  fit <- ngca(x, 2, "chf")
  region <- ngca_region(fit, 0.9, "wald", "model")
  shapes <- region_ellipses(region, axes = FALSE)
  for (name in colnames(x)) {
    rows <- paste0("NG", 1:2, ":", name)
    outline <- shapes$outlines[[match(name, rownames(shapes$tips))]]
    distance <- mahalanobis(
      outline / sd(x[, name]), coef(fit)[name, ],
      vcov(fit, "model", axes = FALSE)[rows, rows]
    )
    expect_equal(distance, rep(qchisq(0.9, 4), 73), tolerance = 0.1)
  }
})

test_that("every region plots and leaves the parameters alone", {
  set.seed(2)
  pdf(NULL)
  on.exit(dev.off())
  before <- par(c("mfrow", "mar", "pty", "oma"))
  x <- ngca_sim("ring", 200, 4)$x
  for (d in 1:4) {
    region <- ngca_region(ngca(x, d), type = "wald")
    expect_identical(plot(region, main = "Region"), region)
  }
  expect_error(plot(region, "sphere"), "needs 3 variables")
  expect_error(plot(ngca_region(ngca(x, 0))), "no components")
  expect_identical(par(names(before)), before)
})

test_that("with nothing discarded, an ellipse is that of the axes", {
  set.seed(4)
  x <- cbind(a = runif(800), b = rexp(800)) %*% cbind(a = 1:2, b = c(3, -1))
  fit <- ngca(x, 2)
  shapes <- region_ellipses(ngca_region(fit, 0.9))
  outline <- shapes$outlines[[match("a", rownames(shapes$tips))]]
  distance <- mahalanobis(
    outline / variable_sd(fit)[[1]], coef(fit)[1, ], vcov(fit)[c(1, 3), c(1, 3)]
  )
  expect_equal(distance, rep(qchisq(0.9, 2), 73))
})
