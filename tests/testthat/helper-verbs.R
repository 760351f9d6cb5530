# Every verb on a fit gives a sound result or a classed refusal.
expect_verbs <- function(fit, newdata) {
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  unless_refused <- function(code) {
    tryCatch(code, ngca_error = function(e) NULL)
  }
  testthat::expect_output(print(fit), "component")
  testthat::expect_output(print(summary(fit)), "component")
  testthat::expect_equal(ncol(predict(fit, newdata)), fit$d)
  parts <- fitted(fit, newdata) + residuals(fit, newdata)
  testthat::expect_true(all(is.finite(parts)))
  testthat::expect_silent(plot(fit))
  expect_components(fit, newdata)
  unless_refused(plot(fit, part = "gaussian"))
  unless_refused(biplot(fit))
  unless_refused({
    errors <- sqrt(diag(vcov(fit, replicates = 20, type = "model")))
    widths <- confint(fit, type = "model") %*% c(-1, 1)
    df <- min(fit$axes_errors$df, Inf)
    testthat::expect_equal(c(widths), 2 * qt(0.975, df) * unname(errors))
    testthat::expect_true(all(is.finite(vcov(fit, type = "sandwich"))))
    region <- ngca_region(fit)
    testthat::expect_output(print(region), "region")
    testthat::expect_true(is.na(region$angle) || in_region(region, fit))
    plot(region)
  })
  if (all(vapply(c("generics", "tibble"), requireNamespace, NA))) {
    testthat::expect_equal(generics::tidy(fit)$estimate, c(coef(fit)))
    testthat::expect_equal(generics::glance(fit)$nobs, nobs(fit))
    rows <- generics::augment(fit, newdata = newdata)
    testthat::expect_equal(sum(startsWith(names(rows), ".fitted")), fit$d)
  }
  if (requireNamespace("ggplot2", quietly = TRUE)) {
    testthat::expect_s3_class(ggplot2::autoplot(fit), "ggplot")
  }
}

expect_components <- function(fit, newdata) {
  table <- component_table(current_fit(fit))
  testthat::expect_identical(rownames(table), component_names(fit$d))
  testthat::expect_true(all(table$kind %in% kind_names))
  testthat::expect_true(all(table$evidence >= 0))
  testthat::expect_lte(sum(table$variance, na.rm = TRUE), 1 + 1e-6)
  mixing <- loadings(ngca_upgrade(fit))
  testthat::expect_equal(
    crossprod(mixing, coef(fit)), diag(fit$d),
    ignore_attr = TRUE, tolerance = 1e-6
  )
  if (fit$d == 0L) {
    return()
  }
  last <- rownames(table)[[fit$d]]
  testthat::expect_equal(
    residuals(fit, newdata, last) - residuals(fit, newdata),
    tcrossprod(
      predict(fit, newdata, components = seq_len(fit$d - 1L)),
      mixing[, -fit$d, drop = FALSE]
    ),
    ignore_attr = TRUE
  )
  testthat::expect_silent({
    screeplot(fit)
    plot(fit, type = "density")
    plot(fit, type = "loadings")
    plot(fit, type = "traces", newdata = newdata, components = last)
  })
}
