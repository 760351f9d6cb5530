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
    expect_message(covariance <- vcov(fit), "subspace alone")
    expect_identical(covariance, expect_silent(vcov(fit, axes = FALSE)))
    expect_true(all(diag(covariance) > 0))
    expect_message(confint(fit), "subspace alone")
    expect_error(confint(fit, what = "loadings"), "Fit again")
    expect_match(summary(fit)$axes_note, "subspace alone")
    expect_true(in_region(ngca_region(fit, type = "wald"), coef(fit)))
  }
})

kinds <- readRDS(test_path("fixtures", "format-1-kinds.rds"))

test_that("every kind of format-1 fit keeps its scores and errors", {
  for (name in names(kinds$fits)) {
    fit <- kinds$fits[[name]]
    expect_equal(predict(fit, kinds$new), kinds$scores[[name]])
    suppressMessages(expect_verbs(fit, kinds$new))
    if (!is.null(kinds$errors[[name]])) {
      errors <- sqrt(diag(vcov(fit, type = "model", axes = FALSE)))
      # Only the small-sample corrections differ, and they fade in tall data.
      expect_identical(errors > 0, kinds$errors[[name]] > 0)
      ratios <- (errors / kinds$errors[[name]])[errors > 0]
      expect_lt(max(abs(log(ratios)), 0), if (name == "tall") 0.02 else log(2))
    }
  }
  expect_gt(min(summary(kinds$fits$faint)$std_errors), 0)
})

test_that("a migrated score is the one that format 2 would store", {
  score <- current_fit(kinds$fits$radial)$score
  expect_identical(unpack_score(pack_score(score)), score)
  expect_identical(
    lapply(pack_score(score)$terms, `[[`, "parameters"),
    lapply(kinds$fits$radial$details$score$terms, `[[`, "parameters")
  )
})

test_that("objects that hold format-1 fits still work", {
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  expect_equal(lapply(kinds$pfcs, predict), kinds$pfc_scores)
  for (region in kinds$regions) {
    expect_true(in_region(region, coef(region$fit) + 1e-4))
    expect_false(in_region(region, rbind(diag(2), diag(2))))
    expect_message(plot(region, "variables"), "subspace alone")
  }
  expect_output(print(kinds$comparison), "cumulant")
  skip_if_not_installed("recipes")
  baked <- recipes::bake(kinds$recipe, kinds$new)
  expect_equal(as.data.frame(baked), kinds$baked)
})
