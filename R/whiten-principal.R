# Whitening inside the leading principal components, for `rank = k`.

# The eigenproblem is cubic in the shorter side, and cannot be interrupted.
most_principal_order <- 5000L

whiten_leading <- function(source, k, known, threads) {
  p <- length(source$columns)
  by_rows <- source$n < p && is.null(source$moments) && is.null(source$weights)
  if ((if (by_rows) source$n else p) > most_principal_order) {
    abort(
      "`rank` needs at most ", most_principal_order, " rows or at most that ",
      "many columns. Use `sparse = TRUE`, or reduce the data first."
    )
  }
  axes <- (if (by_rows) gram_axes else covariance_axes)(source, k, threads)
  resolved <- sum(axes$values > 1e-14 * axes$values[1L])
  if (resolved < k) {
    abort(
      "`rank` must be at most ", resolved, ": the later principal components ",
      "are lost in rounding. If the columns' units differ widely, scale them."
    )
  }
  sd <- sqrt(axes$values) * axes$unit
  whitening <- new_whitening(
    axes$center, axes$vectors / rep(sd, each = p), t(axes$vectors) * sd,
    total_sd = sqrt(axes$total) * axes$unit
  )
  if (known || sd[k] > 0.01 * sd[1L]) {
    return(whitening)
  }
  # Narrow components lose digits in a cross-product.
  rewhiten(whitening, source, threads)
}

# Both give `center`, and `values` in squared `unit`s for `vectors` (p by k),
# with the `total` of all p values.
covariance_axes <- function(source, k, threads) {
  moments <- source$moments
  if (is.null(moments)) {
    moments <- table_moments(source, threads)
  }
  unit <- max(moments$unit)
  cov <- moments$cov * tcrossprod(moments$unit / unit)
  axes <- .Call(C_leading_eigen, cov, k)
  axes$vectors[diag(cov) == 0, ] <- 0
  c(axes, list(center = moments$center, unit = unit, total = sum(diag(cov))))
}

# With more columns than rows, the rows' inner products are the smaller matrix.
gram_axes <- function(table, k, threads) {
  unit <- max(half_ranges(table))
  shift <- .Call(C_column_middles, table)
  x <- t(map_rows(table, shift, rep(1 / unit, length(shift)), threads))
  mean <- rowMeans(x)
  x <- x - mean
  axes <- .Call(C_leading_eigen, cross_product(x), k)
  lengths <- rep(sqrt(abs(axes$values)), each = nrow(x))
  list(
    values = axes$values / table$n, unit = unit, center = shift + mean * unit,
    vectors = product(x, axes$vectors) / lengths,
    total = norm(x, "F")^2 / table$n
  )
}
