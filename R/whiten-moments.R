# Means and covariances that can be merged across tables. `cov` has divisor n
# and is that of the columns divided by `unit`, so that squares cannot overflow.

table_moments <- function(table, threads) {
  if (table$n == 0L) {
    return(list(n = 0L))
  }
  shift <- column_middles(table)
  unit <- 2^floor(log2(half_ranges(table)))
  moments <- mapped_moments(table, shift, 1 / unit, threads)
  list(
    n = source_mass(table), center = shift + moments$mean * unit, unit = unit,
    cov = moments$cov
  )
}

# Near the mean, so that the sums of squares about it keep their digits.
column_middles <- function(table) {
  if (is.null(table$covariates)) {
    return(.Call(C_column_middles, table))
  }
  p <- length(table$columns)
  few <- table_rows(table, even_positions(table$n, pilot_size))
  apply(map_rows(few, numeric(p), rep(1, p), 1L), 2L, stats::median)
}

half_ranges <- function(table) {
  table$range[2L, ] / 2 - table$range[1L, ] / 2 + 1e-300
}

mapped_sums <- function(table, center, map, threads) {
  .Call(C_moment_sums, table, center, map, FALSE, threads)$sums
}

# The mean and covariance of `(x - center) %*% map`.
mapped_moments <- function(source, center, map, threads) {
  sums <- Reduce(`+`, over_tables(source, mapped_sums, center, map, threads))
  last <- ncol(sums)
  sums <- sums / source_mass(source)
  mean <- sums[, last]
  list(mean = mean, cov = sums[, -last, drop = FALSE] - tcrossprod(mean))
}

source_mass <- function(source) {
  if (is.null(source$weights)) source$n else sum(source$weights)
}

column_moments <- function(moments, columns) {
  moments$center <- moments$center[columns]
  moments$unit <- moments$unit[columns]
  moments$cov <- moments$cov[columns, columns, drop = FALSE]
  moments
}

merge_moments <- function(a, b) {
  if (a$n == 0L) {
    return(b)
  }
  n <- as.double(a$n) + b$n
  share <- b$n / n
  gap <- b$center - a$center
  unit <- pmax(a$unit, b$unit, abs(gap))
  cov <- (1 - share) * a$cov * tcrossprod(a$unit / unit) +
    share * b$cov * tcrossprod(b$unit / unit) +
    share * (1 - share) * tcrossprod(gap / unit)
  list(n = n, center = a$center + share * gap, unit = unit, cov = cov)
}

all_finite <- function(x) is.numeric(x) && all(is.finite(x))

known_moments <- function(center, cov, names, p) {
  if (is.null(center) || is.null(cov)) {
    abort("Give both `center` and `cov`, or neither.")
  }
  if (!all_finite(center)) {
    abort("`center` must be a vector of ", p, " finite numbers.")
  }
  cov <- as.matrix(cov)
  if (!all_finite(cov) || !isSymmetric(unname(cov)) || any(diag(cov) < 0)) {
    abort("`cov` must be a symmetric ", p, " by ", p, " covariance matrix.")
  }
  at <- match_variables(names, p, names(center), length(center), "center")
  within <- match_variables(names, p, colnames(cov), ncol(cov), "cov")
  list(
    center = as.double(center[at]), unit = rep(1, p),
    cov = unname(cov[within, within, drop = FALSE])
  )
}
