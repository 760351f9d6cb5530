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

tilt_between <- function(basis, other) {
  inner <- svd(crossprod(basis, other))
  outside <- crossprod(complement(basis), other %*% inner$v)
  sine <- sqrt(colSums(outside^2))
  stretch <- ifelse(sine > 0, atan2(sine, inner$d) / sine, 1)
  outside %*% (stretch * t(inner$u))
}

# The inverse of tilt_between(). The axes stay as near to the old as they can.
apply_tilt <- function(basis, tilt) {
  parts <- svd(complement(basis) %*% tilt)
  basis + (basis %*% parts$v) %*% ((cos(parts$d) - 1) * t(parts$v)) +
    parts$u %*% (sin(parts$d) * t(parts$v))
}
