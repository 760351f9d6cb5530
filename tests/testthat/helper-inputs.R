# Two clear signals among three Gaussian columns.
plain_data <- function(n = 500) {
  set.seed(1)
  cbind(a = runif(n), b = rexp(n), c = rnorm(n), e = rnorm(n), g = rnorm(n))
}

every_method <- names(ngca:::estimators())

quiet_scores <- function(...) unname(predict(suppressMessages(ngca(...))))

expect_same_scores <- function(actual, expected, tolerance = 1e-4) {
  testthat::expect_equal(dim(actual), dim(expected))
  testthat::expect_lt(max(abs(actual - expected)), tolerance)
}

expect_white <- function(scores, tolerance = 1e-8) {
  testthat::expect_lt(max(abs(colMeans(scores))), tolerance)
  gap <- crossprod(scores) / nrow(scores) - diag(ncol(scores))
  testthat::expect_lt(max(abs(gap)), tolerance)
}

# The share of a variable's variance that the scores leave unexplained.
unexplained <- function(variable, scores) {
  mean(lm.fit(cbind(1, scores), variable)$residuals^2) / var(variable)
}

printed <- function(x) paste(trimws(capture.output(print(x))), collapse = " ")

whitened_rows <- function(fit) {
  unname(sweep(as.matrix(fit$data), 2L, fit$center) %*% fit$whitener)
}
