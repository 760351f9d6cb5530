test_that("the outline on the sphere is the edge of the region", {
  set.seed(1)
  pdf(NULL)
  on.exit(dev.off())
  x <- ngca_sim("clusters", 300, 3)$x
  for (d in 1:2) {
    fit <- ngca(x, d)
    region <- ngca_region(fit, type = "wald")
    estimate <- subspace_direction(fit, fit$basis)
    outline <- sphere_outline(region, estimate)
    holds <- function(share, row) {
      direction <- cbind(estimate + share * (outline[row, ] - estimate))
      weights <- if (d == 1) direction else complement(direction)
      in_region(region, unname(weights) / unname(apply(x, 2, sd)))
    }
    for (row in c(1, 40, 100)) {
      expect_true(holds(0.9, row))
      expect_false(holds(1.1, row))
    }
    expect_identical(plot(region), region)
  }
  exact <- ngca_region(fit, type = "exact")
  expect_identical(plot(exact), exact)
  expect_identical(par("mfrow"), c(1L, 1L))
})
