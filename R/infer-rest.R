# Quick checks that the discarded part is Gaussian and independent of the
# signal. Each gives a large-sample p-value, on the log scale.

rest_checks <- function(y, basis) {
  parts <- white_parts(y, basis)
  c(shape_checks(parts$z, parts$v), dependence_checks(parts$z, parts$v))
}

# Bonferroni's bound over the checks.
overall_p <- function(log_p) min(1, length(log_p) * exp(min(log_p, 0)))

centred <- function(x) x - rep(colMeans(x), each = nrow(x))

white_columns <- function(x) {
  x <- centred(x)
  product(x, positive_power(cross_product(x) / nrow(x), -0.5))
}

less_projection <- function(x, white) {
  x - product(white, cross_product(white, x) / nrow(x))
}

# A subsample, or rows with known moments, are not quite white.
white_parts <- function(y, basis) {
  v <- white_columns(product(y, basis))
  z <- less_projection(product(y, complement(basis)), v)
  list(v = v, z = white_columns(z))
}

chi_square_tail <- function(statistic, df) {
  if (df == 0 || !is.finite(statistic)) {
    return(0)
  }
  stats::pchisq(statistic, df, lower.tail = FALSE, log.p = TRUE)
}

# A Gaussian row has a uniform direction, whatever its length, and a chi length.
shape_checks <- function(z, v) {
  q <- ncol(z)
  radius <- sqrt(rowSums(z^2))
  direction <- z / pmax(radius, 1e-10)
  # Whitening has fixed the parts of these weights that are taken out.
  odd <- radius^2 - radius * sum(radius^3) / sum(radius^2)
  even <- radius^3 - radius^2 * sum(radius^5) / sum(radius^4)
  scatter <- cross_product(direction, even * direction) - diag(sum(even) / q, q)
  c(
    skewness = chi_square_tail(
      q * sum(colSums(odd * direction)^2) / sum(odd^2), q
    ),
    kurtosis = chi_square_tail(
      q * (q + 2) / 2 * sum(scatter^2) / sum(even^2), q * (q + 1) / 2 - 1
    ),
    tails = chi_square_tail(radius_gap(radius, q, v)^2, 1)
  )
}

# The mean length against its exact Gaussian value, in standard errors.
radius_gap <- function(radius, q, v) {
  n <- length(radius)
  free <- n - ncol(v) - 1
  chi_mean <- function(df) sqrt(2) * exp(lgamma((df + 1) / 2) - lgamma(df / 2))
  room <- mean(sqrt(pmax(n - 1 - rowSums(v^2), 0)))
  variance <- q - chi_mean(q)^2 * (1 + 1 / (2 * q))
  (mean(radius) - room * chi_mean(q) / chi_mean(free)) / sqrt(variance / n)
}

# Bounded functions, so that heavy tails in the signal leave the checks' laws
# alone. Pairs come from the leading axes only.
signal_features <- function(v) {
  squashed <- tanh(v)
  pairs <- which(upper.tri(diag(min(ncol(v), 4L))), arr.ind = TRUE)
  cbind(
    squashed, exp(-v^2 / 2),
    squashed[, pairs[, 1L], drop = FALSE] * squashed[, pairs[, 2L]]
  )
}

# White columns that span what `x` holds beyond rounding.
independent_columns <- function(x) {
  x <- centred(x)
  parts <- eigen(cross_product(x) / nrow(x), symmetric = TRUE)
  kept <- parts$values > 1e-10
  scale <- rep(sqrt(parts$values[kept]), each = ncol(x))
  product(x, parts$vectors[, kept, drop = FALSE] / scale)
}

# Do the mean, the size or the shape of the rest change with the signal?
dependence_checks <- function(z, v) {
  if (ncol(v) == 0L) {
    return(NULL)
  }
  n <- nrow(z)
  q <- ncol(z)
  raw <- signal_features(v)
  curved <- independent_columns(less_projection(raw, v))
  features <- independent_columns(raw)
  m <- ncol(features)
  size <- rowSums(z^2)
  # A few features are enough, as each costs a cross-product of the rest.
  used <- seq_len(min(m, 6L))
  shapes <- vapply(used, function(k) {
    scatter <- cross_product(z, features[, k] * z)
    sum(scatter^2) - sum(diag(scatter))^2 / q
  }, 0)
  c(
    mean = chi_square_tail(
      sum(cross_product(curved, z)^2) / n, q * ncol(curved)
    ),
    spread = chi_square_tail(
      sum(colSums(features * size)^2) / (n * stats::var(size)), m
    ),
    correlation = chi_square_tail(
      sum(shapes) * q * (q + 2) / (2 * sum(size^2)),
      length(used) * (q * (q + 1) / 2 - 1)
    )
  )
}
