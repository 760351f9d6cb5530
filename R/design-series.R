# Rows in order of time or place: telling them from a sorted table, and what
# their autocorrelation does to the evidence. inst/bench/design.R checks the
# constants of this file on simulated series and on real tables.

# A season must come round ten times to matter, and a year of days is the
# longest that is looked for.
longest_season <- 400L

# Each column's mean products at lags 0 to `lags`, a row for each.
lag_products <- function(u, lags) {
  .Call(C_lag_products, u, as.integer(lags)) / (nrow(u) - 0:lags)
}

autocorrelations <- function(u, lags) {
  products <- lag_products(u, lags)
  variances <- rep(products[1L, ] + 1e-300, each = lags)
  pmax(pmin(products[-1L, , drop = FALSE] / variances, 1), -1)
}

lag_one_products <- function(y) {
  products <- .Call(C_lag_one_products, y)
  (products + t(products)) / (2 * nrow(y))
}

lag_differences <- function(y, lag) {
  rows <- seq_len(nrow(y) - lag)
  y[rows + lag, , drop = FALSE] - y[rows, , drop = FALSE]
}

# `y` are white rows in their order, and `variables` takes them back to the
# user's columns. A sorted table is correlated with its neighbours too, but only
# by a step or a trend, which differences remove. So rows are a series if some
# differences are much smaller at one short lag than at another. Rows that are
# `timed`, as in a `ts`, need only be correlated.
is_series <- function(y, variables, timed = FALSE) {
  m <- nrow(y)
  r <- ncol(y)
  if (m < max(30, 2 * r)) {
    return(FALSE)
  }
  by_lag <- rowMeans(lag_products(y, min(m %/% 10L, longest_season)))
  # Both are chi-squared for independent rows, and are tested at about 1e-4.
  correlated <- max(by_lag[-1L]^2) * m * r > 24 * by_lag[[1L]]^2 ||
    m * sum(lag_one_products(y)^2) >
      stats::qchisq(1e-4, r * (r + 1) / 2, lower.tail = FALSE)
  if (!correlated || timed) {
    return(correlated)
  }
  y <- unsorted_part(y, variables)
  if (ncol(y) == 0L) {
    # One sort cannot put three variables in order.
    return(r > 2L)
  }
  # A season is a peak among its neighbours, whatever slow trend they share.
  peaks <- abs(diff(by_lag[-1L], differences = 2L)) / sqrt(6 / (m * r))
  season <- which.max(peaks) + 1L
  differs_by_lag(y, 1L, 4L) ||
    season > 2L && max(peaks) > 4.5 && differs_by_lag(y, season, season + 1L)
}

# Takes out the columns that mostly move one way, as a sorted one does even
# within groups. A stationary Gaussian series goes up as often as down.
unsorted_part <- function(y, variables) {
  variables <- correlations(variables)
  steps <- product(lag_differences(y, 1L), variables)
  ups <- colSums(steps > 1e-9)
  moves <- ups + colSums(steps < -1e-9)
  sorted <- abs(2 * ups - moves) > pmax(0.4 * moves, 3 * sqrt(moves))
  span <- qr(variables[, sorted, drop = FALSE])
  rest <- seq_len(ncol(y)) > span$rank
  if (any(sorted)) product(y, qr.Q(span, TRUE)[, rest, drop = FALSE]) else y
}

# For AR(1) rows the variances of the differences at lags 4 and 1 have the ratio
# (1 - phi^4) / (1 - phi). The evidence is hardly inflated while that is from
# 0.6 to 1.5 in most directions (phi from -0.55 to 0.35), or from 0.3 to 2.2 in
# a few (-0.8 to 0.6). The steps are winsorised, so that jumps between groups do
# not count, and the margins are for the noise in r eigenvalues from m rows.
differs_by_lag <- function(y, near, far) {
  short <- lag_differences(y, near)
  long <- lag_differences(y, far)
  spread <- cross_product(long)
  root <- positive_power(cross_product(short) + spread, -0.5)
  axes <- root %*% eigen(root %*% spread %*% root, symmetric = TRUE)$vectors
  size <- function(steps) {
    .Call(C_winsorised_sizes, product(steps, axes), 0.1) +
      1e-6 / sqrt(nrow(steps))
  }
  ratios <- 2 * log(size(long) / size(short))
  noise <- sqrt(ncol(y) / nrow(y))
  outside <- function(x, limits, margin) {
    any(x < log(limits[[1L]]) - margin | x > log(limits[[2L]]) + margin)
  }
  outside(stats::median(ratios), c(0.6, 1.5), 2 * noise / ncol(y)) ||
    outside(ratios, c(0.3, 2.2), 2.5 * noise)
}

# In a Gaussian series, a Hermite term of order m has its variance multiplied by
# the sum of rho^m over all lags, and the evidence is made of terms with m >= 3.
# `total` is the larger sum for m = 3 and 4, and `reach` the mean lag in it.
series_effects <- function(series, directions) {
  u <- product(series$fine, directions)
  lags <- min(nrow(u) %/% 2L, if (series$n > 2L * spaced_rows) 512L)
  rho <- autocorrelations(u, lags)
  lag <- seq_len(lags)
  counts <- rep(1, lags)
  if (!is.null(series$coarse)) {
    step <- series$n %/% spaced_rows
    u <- product(series$coarse, directions)
    far <- which(seq_len(nrow(u) %/% 2L) * step > lags)
    rho <- rbind(rho, autocorrelations(u, max(far))[far, , drop = FALSE])
    lag <- c(lag, far * step)
    counts <- c(counts, rep(step, length(far)))
  }
  # Estimates from 2,000 rows are noise below about this size.
  rho <- rho * (abs(rho) > 0.08) * random_lags(rho, lag)
  squares <- rho * rho
  cubes <- 2 * counts * (1 - lag / series$n) * squares * rho
  # Bartlett's variance. Only clear correlations say how far they reach.
  noise <- (1 + 2 * colSums(counts * squares * (squares > 0.04))) / series$n
  clear <- abs(cubes) * (squares > rep(6 * noise, each = nrow(rho)))
  list(
    total = 1 + pmax(colSums(cubes), colSums(cubes * rho)),
    reach = colSums(lag * clear) / (1 + colSums(clear))
  )
}

# A wave that is as coherent in the last quarter of the lags as in its first
# cycles is a fixed pattern, not a random one, and each cycle shows it anew.
# Only its lags up to the first change of sign count.
random_lags <- function(rho, lag) {
  late <- lag > 0.75 * max(lag)
  apply(rho, 2L, function(r) {
    crossed <- cumsum(r < 0) > 0
    fixed <- any(diff(r[late] > 0.4) > 0) &&
      max(r[late]) > 0.9 * max(r[crossed], 0)
    !(fixed & crossed)
  })
}

# Enough for a trend and one rhythm.
filter_order <- 4L
most_joins <- 8L

# The pilot's residuals from one autoregression for all its columns, by Yule and
# Walker's equations. Those that span a known gap go, and so do a few that
# are far out, as the joins between recordings would be.
innovations <- function(design) {
  y <- design$series$fine
  if (!is.null(design$map)) y <- product(y, design$map)
  gamma <- rowMeans(.Call(C_lag_products, y, filter_order))
  phi <- solve(stats::toeplitz(gamma[-length(gamma)]), gamma[-1L], tol = 0)
  rows <- design$series$whole
  left <- y[rows, , drop = FALSE]
  for (lag in seq_along(phi)) left <- left - phi[[lag]] * y[rows - lag, ]
  size <- row_squares(white_columns(left))
  far <- stats::qchisq(0.1 / length(rows), ncol(y), lower.tail = FALSE)
  joins <- min(most_joins * filter_order / length(rows), 0.05)
  left[size <= max(far, upper_limit(size, joins)), , drop = FALSE]
}

# Rows far enough apart to be nearly independent, for what cannot allow for a
# series in another way. There are always some for each of p dimensions.
spaced_positions <- function(n, spacing, p) {
  seq(1, n, by = max(min(max(spacing, 1), n %/% (p + 20)), 1))
}
