# What a fit's first-order covariance leaves out in a small sample: terms of
# second order, and the noise in the covariance itself.

# Beside an estimate at an angle t from the truth, the mean of z h(v) is the
# slope times tan(t), by Stein's lemma. So estimating equations give the mean
# square of tan(t). This factor takes it to that of t.
tangent_to_angle <- function(square) {
  square <- pmax(square, 1e-12)
  atan(sqrt(square))^2 / square
}

# With A the mean slope, the equations' Jacobian is A^(1/2) (I + E) A^(1/2). E
# has mean zero, and E^2 has the mean (q + 1) K, where the `noise` K is the
# variance of the rows' standardised slopes over n. This is the mean of
# (I + E)^-2 - I, to second order.
second_order <- function(noise, q) 3 * (q + 1) * noise

# The logarithm of A^-2 has the variance 4 K, and that of a chi-squared 2 / df.
slope_df <- function(noise) 1 / (2 * mean(noise))

# A covariance whose scale is known on `df` degrees of freedom makes the tilt
# multivariate t. With these, a 95% region is already many times as large.
least_scale_df <- 2

scale_df <- function(fit) max(estimator_of(fit)$scale_df(fit), least_scale_df)

# The variance of that t law, over its squared scale. It grows without bound, so
# it stops at its value on 4 degrees of freedom, where Gaussian intervals with
# that variance are the t law's own at 95%.
t_variance <- function(df) min(1 / (1 - 2 / df), 2)

# The factor that takes a region's squared size from the Gaussian law with the
# fit's covariance to the t law with the same covariance.
scale_allowance <- function(fit, level) {
  df <- scale_df(fit)
  size <- fit$d * (fit$rank - fit$d)
  ratio <- size * stats::qf(level, size, df) / stats::qchisq(level, size)
  ratio / t_variance(df)
}

# The default estimator's covariance comes from leave-one-out projections, so it
# is right to second order for a fixed score. A fitted score also follows its
# rows, which shows in the `shortfall`. No formula gives the effect on the
# errors, and these two constants are fitted by data-raw/score-allowance.R.
score_allowance <- c(bias = 13, noise = 3)

# The true score has mean(h^2) = mean(dh / du). This is the share by which each
# axis falls short of that identity, from the two d by d means.
information_shortfall <- function(square, slope) {
  slope <- diag(slope)
  ifelse(slope > 0, pmax(1 - diag(square) / slope, 0), 1)
}

# What the corrections need to know of a score at the projections `u`: each
# axis's `shortfall` and `slope_spread` (the variance of the rows' slopes over
# their squared mean), and whether the covariance had each row `left_out`.
# Passes leave no row out, and give the `means` of all the rows.
score_details <- function(score, u, weights = NULL, means = NULL) {
  h <- score_values(score, u, weights)
  shares <- row_weights(weights, nrow(u))
  shares <- shares / sum(shares)
  left_out <- is.null(means)
  if (left_out) {
    means <- list(hh = cross_product(h$value * sqrt(shares)), slope = h$slope)
  }
  # One difference serves all the axes.
  step <- 2e-4
  slopes <- (score_values(score, u + step)$value - h$value) / step
  variance <- pmax(colSums(shares * slopes^2) - colSums(shares * slopes)^2, 0)
  slope <- diag(means$slope)
  list(
    shortfall = information_shortfall(means$hh, means$slope),
    slope_spread = ifelse(slope > 0, variance / slope^2, 0), left_out = left_out
  )
}

# A fit that took no step has no details.
score_detail <- function(fit, name) {
  if (is.null(fit$details[[name]])) numeric(fit$d) else fit$details[[name]]
}

# The part of K that the covariance has not allowed for. Leaving out a row takes
# only its own share out of a block of dependent rows.
slope_noise <- function(fit) {
  allowed <- isTRUE(fit$details$left_out) * min(fit$design$independent, 1)
  (1 - allowed) * score_detail(fit, "slope_spread") / fit$size
}

# The less evidence there is, the more say noise had in the score.
score_df <- function(fit, constants = score_allowance) {
  evidence <- pmax(fit$evidence$evidence[seq_len(fit$d)], 1, na.rm = TRUE)
  fitting <- mean(score_detail(fit, "shortfall")) * mean(1 / evidence)
  noise <- constants[["noise"]] * fitting
  # The errors of dependent rows bring degrees of freedom of their own.
  if (is.null(fit$design)) noise <- noise + 1 / slope_df(slope_noise(fit))
  max(1 / noise, least_scale_df)
}

score_widening <- function(fit, constants = score_allowance) {
  q <- fit$rank - fit$d
  shortfall <- isTRUE(fit$details$left_out) * score_detail(fit, "shortfall")
  bias <- 1 + constants[["bias"]] * shortfall^2 / sqrt(q) +
    second_order(slope_noise(fit), q)
  bias * tangent_to_angle(q * bias * diag(fit$covariance)) *
    t_variance(score_df(fit, constants))
}

# The limit law serves past this many numbers in the rows' Jacobians. It also
# does where it puts an axis over 45 degrees off: the minimum is then likely to
# be noise's own, and its curvature says nothing of the truth.
most_jacobian_cells <- 4e6
largest_local_error <- (pi / 4)^2

# The `covariance` of a "chf" estimate and the `df` of its scale. The limit law
# errs on the wide side: a few rows with short z carry most of the weight, and
# the estimate settles where they stiffen the criterion. So this takes the
# rows' own forces and their Jacobians, averaged over the q directions of z.
chf_errors <- function(y, basis, size, moments_known, threads) {
  n <- nrow(y)
  d <- ncol(basis)
  q <- ncol(y) - d
  v <- product(y, basis)
  limit <- chf_factor(chf_moments(v, threads), q, moments_known) / size
  is_local <- q * norm(limit, "2") < largest_local_error
  if (!is_local || as.double(n) * d^2 > most_jacobian_cells) {
    return(list(covariance = limit, df = Inf))
  }
  rows <- .Call(C_chf_forces, y, v, threads)
  share <- pmax(row_squares(y) - row_squares(v), 0) / q
  slope <- colMeans(rows$jacobian * share)
  curvature <- matrix(slope, d) - cross_product(rows$force, v) / n
  root <- positive_power((curvature + t(curvature)) / 2, -0.5)
  # Whitening makes z orthogonal to (1, v), so that part of a force is idle.
  force <- rows$force * sqrt(share)
  if (!moments_known) force <- qr.resid(qr(cbind(1, v) * sqrt(share)), force)
  spread <- (rows$jacobian - rep(slope, each = n)) * share
  spread <- product(matrix(spread, n * d), root)
  spread <- matrix(aperm(array(spread, c(n, d, d)), c(1L, 3L, 2L)), n * d)
  noise <- cross_product(product(spread, root)) / n / size
  inflation <- positive_power(diag(d) + second_order(noise, q), 0.5)
  bread <- root %*% inflation %*% root
  parts <- eigen(bread %*% cross_product(force) %*% bread / n / size, TRUE)
  variances <- pmax(parts$values, 0) * tangent_to_angle(q * parts$values)
  list(
    covariance = parts$vectors %*% (variances * t(parts$vectors)),
    df = slope_df(diag(noise))
  )
}

chf_df <- function(fit) min(fit$details$df, Inf)

chf_widening <- function(fit) t_variance(scale_df(fit))
