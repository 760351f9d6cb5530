# fixtures/format-<version>.rds holds fits as that format saved them, with the
# scores that they gave then. These files are never remade.

test_that("fits saved in format 1 still work in full", {
  saved <- readRDS(test_path("fixtures", "format-1.rds"))
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  for (name in names(saved$fits)) {
    fit <- saved$fits[[name]]
    expect_identical(fit$format_version, 1L)
    expect_equal(predict(fit, saved$data), saved$scores[[name]])
    expect_output(print(summary(fit)), "Coefficients")
    expect_silent(plot(fit))
  }
  for (fit in saved$fits[c("default", "formula", "chf")]) {
    expect_equal(dim(residuals(fit)), c(nrow(predict(fit)), 4L))
    expect_true(all(diag(vcov(fit)) > 0))
    expect_true(in_region(ngca_region(fit, type = "wald"), coef(fit)))
  }
})
