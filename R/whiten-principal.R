# Whitening inside the leading principal components, for `rank = k`.

# A square matrix of the shorter side is formed and held.
most_principal_order <- 5000L

whiten_leading <- function(source, k, known, threads) {
  p <- length(source$columns)
  by_rows <- source$n < p && is.null(source$moments)
  if ((if (by_rows) source$n else p) > most_principal_order) {
    abort(
      "`rank` needs at most ", most_principal_order, " rows or at most that ",
      "many columns. Use `sparse = TRUE`, or reduce the data first."
    )
  }
  held <- source$n <= 2L * p && is.null(source$moments)
  axes <- (if (held) held_axes else covariance_axes)(source, k, threads)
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
  axes <- leading_eigen(cov, k, threads)
  axes$vectors[diag(cov) == 0, ] <- 0
  c(axes, list(center = moments$center, unit = unit, total = sum(diag(cov))))
}

# From a centred copy of the table. With more columns than rows, the rows' inner
# products are the smaller matrix.
held_axes <- function(table, k, threads) {
  unit <- max(half_ranges(table))
  mass <- source_mass(table)
  shift <- column_middles(table)
  centred <- .Call(C_centred_rows, table, shift, 1 / unit)
  x <- centred$rows
  by_rows <- nrow(x) < ncol(x)
  square <- if (by_rows) row_gram(x, threads) else cross_product(x, x, threads)
  axes <- leading_eigen(square, k, threads)
  if (by_rows) {
    left <- axes$vectors / rep(sqrt(abs(axes$values)), each = nrow(x))
    axes$vectors <- cross_product(x, left, threads)
  } else {
    axes$vectors[diag(square) == 0, ] <- 0
  }
  list(
    values = axes$values / mass, vectors = axes$vectors, unit = unit,
    center = shift + centred$mean * unit, total = sum(diag(square)) / mass
  )
}
