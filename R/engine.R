.onLoad <- function(libname, pkgname) {
  if (is_forked()) .Call(C_forbid_threads)
  force_kernels(Sys.getenv("NGCA_KERNELS"))
}

force_kernels <- function(variant) {
  if (!nzchar(variant)) {
    return(invisible())
  }
  if (!variant %in% kernel_variants()) {
    abort(
      "`NGCA_KERNELS` is \"", variant, "\", but this machine has only ",
      toString(dQuote(kernel_variants(), FALSE)), "."
    )
  }
  .Call(C_use_kernels, variant)
}

kernel_variants <- function() .Call(C_kernel_variants)

with_kernels <- function(variant, code) {
  previous <- .Call(C_use_kernels, variant)
  on.exit(.Call(C_use_kernels, previous))
  code
}

# `a %*% b` and `crossprod(a, b)` for large double matrices, on the vector
# kernels: the reference BLAS is tens of times slower. Names are dropped.
product <- function(a, b, threads = 1L) .Call(C_product, a, b, FALSE, threads)

cross_product <- function(a, b = a, threads = 1L) {
  .Call(C_product, a, b, TRUE, threads)
}

# The same for `tcrossprod(a)`.
row_gram <- function(a, threads) .Call(C_row_gram, a, threads)

quasi_directions <- function(p, count, first = 0L) {
  .Call(C_quasi_directions, p, first, count)
}
