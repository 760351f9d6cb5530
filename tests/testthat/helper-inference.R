# Two clusters in the first column, and a rest that is wider in one of them.
dependent_rest <- function(n, q = 3) {
  side <- random_signs(n)
  cbind(3 * side + rnorm(n), matrix(rnorm(n * q), n) * (1 + side / 4))
}

# The fit's coefficients, projected on the span of `truth` in the inner product
# of the sample covariance: what an interval is for.
projected_coefficients <- function(fit, x, truth) {
  inner <- crossprod(truth, cov(x))
  truth %*% solve(inner %*% truth, inner %*% coef(fit))
}
