# Decompositions that stay fast on the reference BLAS, and can be interrupted.

# Up to this order, LAPACK takes a few hundredths of a second on any BLAS.
most_lapack_order <- 200L

# The k largest `values` of a symmetric matrix, and their `vectors`.
leading_eigen <- function(a, k, threads = 1L) {
  .Call(C_leading_eigen, a, k, threads)
}

symmetric_eigen <- function(a, threads = 1L) {
  if (nrow(a) <= most_lapack_order) {
    return(eigen(a, symmetric = TRUE))
  }
  leading_eigen(a, nrow(a), threads)
}

# `svd(a, nu = 0)`, for `a` no wider than tall. A cross-product resolves only
# the wide directions, so the narrow ones are solved again by themselves.
right_singular <- function(a, threads = 1L) {
  if (ncol(a) <= most_lapack_order) {
    return(svd(a, nu = 0L))
  }
  axes <- symmetric_eigen(cross_product(a, threads = threads), threads)
  is_wide <- axes$values >= 1e-4 * axes$values[1L]
  values <- axes$values[is_wide]
  wide <- axes$vectors[, is_wide, drop = FALSE]
  if (all(is_wide)) {
    return(list(d = sqrt(values), v = wide))
  }
  narrow <- axes$vectors[, !is_wide, drop = FALSE]
  # Rounding leaves a trace of the wide directions, which `a` magnifies.
  image <- product(a, narrow, threads)
  wide_image <- product(a, wide, threads)
  trace <- cross_product(wide_image, image, threads) / values
  rest <- right_singular(image - product(wide_image, trace, threads), threads)
  narrow <- product(narrow - product(wide, trace, threads), rest$v, threads)
  list(d = c(sqrt(values), rest$d), v = cbind(wide, narrow))
}
