# Two clusters in the first column, and a rest that is wider at their edges.
dependent_rest <- function(n, q = 3) {
  within <- rnorm(n)
  rest <- matrix(rnorm(n * q), n) * sqrt(1 + within^2)
  cbind(3 * random_signs(n) + within, rest)
}

# The fit's coefficients, projected on the span of `truth` in the inner product
# of the sample covariance: what an interval is for.
projected_coefficients <- function(fit, x, truth) {
  inner <- crossprod(truth, cov(x))
  truth %*% solve(inner %*% truth, inner %*% coef(fit))
}
