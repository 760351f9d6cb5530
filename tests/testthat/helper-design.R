gaussian_series <- function(n, p, phi, draw = rnorm) {
  rows <- stats::filter(matrix(draw((n + 300) * p), ncol = p), phi, "recursive")
  unclass(rows)[-(1:300), , drop = FALSE]
}

gaussian_subjects <- function(id, p, within) {
  sqrt(within) * gaussian_matrix(max(id), p)[id, ] +
    sqrt(1 - within) * gaussian_matrix(length(id), p)
}

skewed_first <- function(x) {
  x[, 1L] <- qgamma(pnorm(c(scale(x[, 1L]))), 3)
  x
}
