# Whitenings: affine maps that give a source mean 0 and covariance I.

# `whitener` is p by r, and `inverse_whitener` r by p. `reduced` says that it
# keeps only some of the source's directions, by `rank` or by selection.
# `total_sd` is the root of the source's total variance, kept or not.
new_whitening <- function(center, whitener, inverse_whitener, n = NA,
                          moments_known = FALSE, reduced = FALSE,
                          total_sd = vector_length(inverse_whitener)) {
  stopifnot(
    length(center) == nrow(whitener),
    dim(whitener) == rev(dim(inverse_whitener))
  )
  rownames(whitener) <- colnames(inverse_whitener) <- names(center)
  list(
    center = center, whitener = whitener, inverse_whitener = inverse_whitener,
    rank = ncol(whitener), n = n, moments_known = moments_known,
    reduced = reduced, total_sd = total_sd
  )
}

# `first`, and then `second` on its result.
compose <- function(first, second) {
  new_whitening(
    first$center + drop(second$center %*% first$inverse_whitener),
    product(first$whitener, second$whitener),
    product(second$inverse_whitener, first$inverse_whitener),
    first$n, first$moments_known, first$reduced, first$total_sd
  )
}

whiten_source <- function(source, center = NULL, cov = NULL, rank = NULL,
                          threads = default_threads()) {
  p <- length(source$columns)
  check_not_empty(source, p)
  known <- !is.null(center) || !is.null(cov)
  if (known) {
    source$moments <- known_moments(center, cov, source$names, p)
  }
  maps <- if (!is.null(rank)) {
    rank <- check_count(rank, 1L, min(p, source$n - 2))
    whiten_leading(source, rank, known, threads)
  } else if (known) {
    whiten_known(source$moments)
  } else {
    whiten_estimated(source, threads)
  }
  check_enough_rows(source$n, maps$rank)
  new_whitening(
    stats::setNames(maps$center, source$names), maps$whitener,
    maps$inverse_whitener, source$n, known, isTRUE(rank < p), maps$total_sd
  )
}

# For a source that is nearly white already, such as a subsample.
whiten_white <- function(source, moments_known, threads) {
  r <- length(source$columns)
  suppressMessages(whiten_source(
    source, if (moments_known) numeric(r), if (moments_known) diag(r),
    threads = threads
  ))
}

check_not_empty <- function(source, p) {
  if (source$n < 3L || p == 0L) {
    abort(
      "The data have ", source$n, " complete ", plural(source$n, "row"),
      " and ", p, " ", plural(p, "column"), "; at least 3 rows and 1 column ",
      "are needed.",
      if (length(source$empty) > 0L) {
        paste0(
          " There are no values in ",
          describe_columns(source$names, source$empty), "."
        )
      }
    )
  }
}

# With one row more than variables, all data sets look alike once whitened.
check_enough_rows <- function(n, p) {
  if (n <= p + 1L) {
    abort(
      "There are too few rows: n = ", n, " for p = ", p, " variables, and a ",
      "fit needs n > p + 1. Use `rank = k` to fit inside the first k ",
      "principal components, `sparse = TRUE` for a signal on few variables, ",
      "or fewer columns.",
      class = "ngca_too_wide"
    )
  }
}

# Whitening is cubic in the number of variables.
most_dense_variables <- 2000L

check_dense_size <- function(p) {
  if (p > most_dense_variables) {
    abort(
      "A fit takes at most ", most_dense_variables, " variables, not ", p,
      ". Use `rank = k` or `sparse = TRUE`.",
      class = "ngca_too_wide"
    )
  }
}

whiten_estimated <- function(source, threads) {
  moments <- source$moments
  if (is.null(moments)) {
    check_enough_rows(source$n, sum(source$range[1L, ] < source$range[2L, ]))
    check_dense_size(length(source$columns))
    moments <- table_moments(source, threads)
  }
  axes <- correlation_axes(moments, threads = threads)
  check_enough_rows(source$n, length(axes$varying))
  if (axes$values[length(axes$values)] < 1e-4) {
    axes <- refine_axes(axes, source, moments, threads)
  }
  report_rank(axes, source$names)
  axes_whitening(axes, moments$center)
}

whiten_known <- function(moments) {
  axes <- correlation_axes(moments, rounding = 0)
  if (min(axes$values) < -1e-8) {
    abort("`cov` must be positive semidefinite.")
  }
  kept <- axes$values > 1e-14 * axes$values[1L]
  axes$values <- axes$values[kept]
  axes$vectors <- axes$vectors[, kept, drop = FALSE]
  axes_whitening(axes, moments$center)
}

# The eigenvectors of the correlations of the columns that vary by more than
# the rounding of their own size.
correlation_axes <- function(moments, rounding = double_rounding,
                             threads = 1L) {
  check_dense_size(length(moments$center))
  deviation <- sqrt(abs(diag(moments$cov)))
  sd <- deviation * moments$unit
  # Covariates can explain a column wholly, and leave only its rounding.
  varying <- which(sd > rounding * (abs(moments$center) + 1e4 * moments$unit))
  if (length(varying) == 0L) {
    abort("Every column is constant.")
  }
  correlation <- moments$cov[varying, varying, drop = FALSE] /
    tcrossprod(deviation[varying])
  axes <- symmetric_eigen(correlation, threads)
  list(values = axes$values, vectors = axes$vectors, sd = sd, varying = varying)
}

axes_whitening <- function(axes, center) {
  sd <- axes$sd[axes$varying]
  root <- rep(sqrt(axes$values), each = length(sd))
  whitener <- loadings <- matrix(0, length(center), length(axes$values))
  whitener[axes$varying, ] <- axes$vectors / root / sd
  loadings[axes$varying, ] <- axes$vectors * root * sd
  if (!all_finite(whitener)) {
    abort("The data vary too little for double precision. Rescale them.")
  }
  new_whitening(center, whitener, t(loadings))
}

# A cross-product loses half the digits of a narrow direction. A second pass,
# in roughly white coordinates, restores them; only then can a narrow direction
# be told from rounding noise.
refine_axes <- function(axes, source, moments, threads) {
  axes$values <- pmax(axes$values, 1e-14 * axes$values[1L])
  rough <- axes_whitening(axes, moments$center)
  second <- mapped_moments(source, rough$center, rough$whitener, threads)
  rest <- symmetric_eigen(second$cov, threads)
  root <- cross_product(rest$vectors, t(axes$vectors) * sqrt(axes$values))
  exact <- right_singular(root * sqrt(abs(rest$values)), threads)
  noise <- rounding_noise(pilot_rows(source), moments$center, axes$sd)
  noise <- (noise / axes$sd)[axes$varying]
  kept <- exact$d^2 > colSums((exact$v * noise)^2)
  axes$values <- exact$d[kept]^2
  axes$vectors <- exact$v[, kept, drop = FALSE]
  axes
}

# Makes exact a whitening that is roughly right for the source.
rewhiten <- function(whitening, source, threads) {
  rough <- mapped_moments(source, whitening$center, whitening$whitener, threads)
  axes <- symmetric_eigen(rough$cov, threads)
  power <- function(a) row_gram(t(t(axes$vectors) * axes$values^a), threads)
  compose(whitening, new_whitening(rough$mean, power(-1 / 4), power(1 / 4)))
}

report_rank <- function(axes, names) {
  p <- length(axes$sd)
  if (length(axes$varying) < p) {
    inform(
      "Leaving out the constant ",
      describe_columns(names, seq_len(p)[-axes$varying], 20L), ".",
      class = "ngca_constant"
    )
  }
  if (length(axes$values) < length(axes$varying)) {
    inform(
      "The columns are collinear: the data have rank ", length(axes$values),
      ", not ", p, ". Fitting inside their span.",
      class = "ngca_collinear"
    )
  }
}

# The turn to the frame that the radial sums fix. Any affine change of the data
# then gives the same whitened rows.
canonical_turn <- function(sums) {
  r <- nrow(sums)
  frame <- symmetric_eigen(sums[, seq_len(r), drop = FALSE])$vectors
  lean <- drop(sums[, r + 1L] %*% frame)
  frame <- frame * rep(1 - 2 * (lean > 0), each = r)
  new_whitening(numeric(r), frame, t(frame))
}

radial_sums <- function(table, whitening, threads) {
  .Call(
    C_moment_sums, table, whitening$center, whitening$whitener, TRUE, threads
  )
}

# Without squaring them, which units such as 1e170 would not survive.
row_lengths <- function(x) {
  size <- rowSums(abs(x)) + .Machine$double.xmin
  size * sqrt(rowSums((x / size)^2))
}

# `whitening` may be a fit, here and below.
vector_length <- function(x) norm(matrix(x), "F")

variable_sd <- function(whitening) row_lengths(t(whitening$inverse_whitener))

# Of the whitened coordinates with the variables; 0 for a constant one.
correlations <- function(inverse_whitener) {
  loadings <- t(inverse_whitener)
  t(loadings / (row_lengths(loadings) + .Machine$double.xmin))
}

# A basis in the user's coordinates (or a fit's) as an orthonormal one in the
# whitened coordinates.
whiten_basis <- function(basis, whitening, name = "basis") {
  if (inherits(basis, "ngca")) {
    basis <- basis$coefficients
  }
  basis <- if (!is.null(basis)) as.matrix(basis)
  if (!all_finite(basis)) {
    abort("`", name, "` must be a fit, or a matrix of finite numbers.")
  }
  inverse <- whitening$inverse_whitener
  rows <- match_variables(
    colnames(inverse), ncol(inverse), rownames(basis), nrow(basis), name
  )
  if (any(basis[-rows, ] != 0)) {
    abort("`", name, "` uses variables that the data lack.")
  }
  white <- inverse %*% basis[rows, , drop = FALSE]
  if (qr(white, tol = 1e-12)$rank < ncol(basis)) {
    abort(
      "The columns of `", name, "` must be linearly independent within the ",
      "span of the data."
    )
  }
  orthonormal_columns(white)
}

# Gram-Schmidt: each column keeps its side and the span of those before it.
orthonormal_columns <- function(a) {
  factors <- qr(a, tol = 0)
  qr.Q(factors) * rep(1 - 2 * (diag(factors$qr) < 0), each = nrow(a))
}
