# Coordinates on the Grassmann manifold. A tilt from the orthonormal `basis` is
# a q by d matrix B, in the frame complement(basis), whose singular values are
# the principal angles.

complement <- function(basis) {
  rest <- ncol(basis) + seq_len(nrow(basis) - ncol(basis))
  qr.Q(qr(basis), complete = TRUE)[, rest, drop = FALSE]
}

# The nearest matrix with orthonormal columns.
polar_factor <- function(x) {
  if (ncol(x) == 0L) {
    return(x)
  }
  parts <- svd(x)
  tcrossprod(parts$u, parts$v)
}

# The axes of the span of `basis` that are nearest to those of `other`.
facing <- function(basis, other) basis %*% polar_factor(crossprod(basis, other))

tilt_between <- function(basis, other) {
  stopifnot(identical(dim(basis), dim(other)))
  .Call(C_tilt_between, basis, complement(basis), other)
}

# The inverse of tilt_between(). The axes stay as near to the old as they can.
apply_tilt <- function(basis, tilt) {
  stopifnot(length(tilt) == tilt_df(basis))
  .Call(C_apply_tilt, basis, complement(basis), as.double(tilt))
}

tilt_df <- function(basis) ncol(basis) * (nrow(basis) - ncol(basis))

largest_angle <- function(a, b) max(0, principal_angles(a, b))
