kernel_variants <- function() .Call(C_kernel_variants)

with_kernels <- function(variant, code) {
  previous <- .Call(C_use_kernels, variant)
  on.exit(.Call(C_use_kernels, previous))
  code
}

# `a %*% b` and `crossprod(a, b)` for large double matrices, on the vector
# kernels: the reference BLAS is tens of times slower. Names are dropped.
product <- function(a, b) .Call(C_product, a, b, FALSE)
cross_product <- function(a, b = a) .Call(C_product, a, b, TRUE)

quasi_directions <- function(p, count, first = 0L) {
  .Call(C_quasi_directions, p, first, count)
}
