# A gamma signal in the first column, whose rest is wider where it is large.
dependent_rest <- function(n, q = 3) {
  signal <- rgamma(n, 3)
  cbind(signal, matrix(rnorm(n * q), n) * signal, deparse.level = 0)
}

# The fit's coefficients, projected on the span of `truth` in the inner product
# of the sample covariance: what an interval is for.
projected_coefficients <- function(fit, x, truth) {
  inner <- crossprod(truth, cov(x))
  truth %*% solve(inner %*% truth, inner %*% coef(fit))
}
