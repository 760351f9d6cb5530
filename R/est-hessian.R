# Documented with the cumulant estimator, whose iteration it shares.

hessian_control <- function(points = NULL, radius = 1.5, max_iter = 500,
                            tol = 1e-10) {
  c(
    list(
      points = check_optional_count(points, 1, 5000),
      radius = check_number(radius, 0.01, 100)
    ),
    cumulant_control(max_iter, tol)
  )
}

hessian_fit <- function(y, d, start, control) {
  control <- fill_default(control, "points", 10 * ncol(y))
  classical_result(.Call(C_hessian_fit, y, d, start, control), control$tol)
}
