# What the six estimators from the literature share.

# Methods with a fixed number of rounds have no stopping rule. They count as
# converged if the last round moved the subspace by less than this mean squared
# sine, which is an angle of 18 degrees.
settled_movement <- 0.1

classical_result <- function(raw, tol = settled_movement, ...) {
  new_estimate(
    raw$basis, raw$movement < tol, raw$iterations,
    details = list(eigenvalues = raw$values, movement = raw$movement, ...)
  )
}

# For a setting whose default, NULL, depends on the data.
check_optional_count <- function(x, min, max, name = deparse1(substitute(x))) {
  if (!is.null(x)) check_count(x, min, max, name)
}

fill_default <- function(control, name, value) {
  if (is.null(control[[name]])) control[[name]] <- as.integer(value)
  control
}
