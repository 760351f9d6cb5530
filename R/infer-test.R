#' The exact test of a given subspace
#'
#' Tests whether `basis` spans the signal: whether the data are Gaussian, and
#' independent of the signal, outside it. No subspace is estimated.
#'
#' Let \eqn{V} be the data's \eqn{d} coordinates in the subspace and \eqn{Z} the
#' \eqn{q} others. Under the hypothesis, \eqn{Z} given \eqn{V} is a Gaussian
#' linear regression. The test has two independent parts.
#'
#' * **Tilt.** A score \eqn{h} is estimated from \eqn{V} alone, and Wilks's
#'   \eqn{\Lambda} compares the regressions of \eqn{Z} on \eqn{(1, V)} and on
#'   \eqn{(1, V, h(V))}. Its null law holds at every \eqn{n}, whatever the
#'   signal. The p-value is from Rao's \eqn{F}, which is exact when \eqn{d} or
#'   \eqn{q} is at most 2, and very close otherwise.
#' * **Missed signal.** The residuals are searched for a non-Gaussian direction,
#'   and the evidence is compared with a bound on what that search finds in
#'   noise. This rejects a subspace of noise, or one that lacks a component.
#'
#' The p-value is \eqn{1 - \max\{(1 - p_1)^{1/0.98}, (1 - p_2)^{1/0.02}\}},
#' for the p-values of the two parts. So the exact part has 98% of the
#' level, and a test at 5% rejects a true hypothesis between 4.9% and 5% of the
#' time. It uses no random numbers, and assumes only independent rows with one
#' law. The subspace must not have been chosen by looking at the same rows.
#'
#' @param x A numeric matrix or data frame, or a fit that holds its rows.
#' @param serial For data, as in [ngca()]. A series is refused.
#' @inheritParams ngca_criterion
#' @return An `htest`. Its element `parts` has the two parts' own p-values.
#' @references
#' Bean, D. (2014). *Non-Gaussian Component Analysis*. PhD thesis, University
#' of California, Berkeley. Section 1.2 has the model.
#' @seealso [ngca_region()] for all the subspaces that the test accepts, and
#'   [ngca_gaussian_test()] for a subspace that was estimated.
#' @examples
#' sim <- ngca_sim("ring", n = 300, p = 5)
#' ngca_test(sim$x, sim$basis)
#' ngca_test(sim$x, sim$basis + 0.2)$p.value # tilted
#' ngca_test(sim$x, sim$basis[, 1])$p.value # one component short
#' @export
ngca_test <- function(x, basis, threads = default_threads(), serial = NULL) {
  name <- deparse1(substitute(x), nlines = 1L)
  threads <- check_count(threads)
  if (inherits(x, "ngca")) {
    whitening <- inference_fit(x)
    if (!is.null(serial)) abort("A fit has its own `serial`.")
    refuse_design(whitening$design, "The exact test")
    y <- all_rows(whitening)
  } else {
    design <- new_design(serial = serial)
    source <- design_source(x, design, getOption("na.action"), threads)
    whitening <- whiten_source(source, threads = threads)
    white <- sample_source(source, whitening, every_row, threads)
    refuse_design(white$design, "The exact test")
    whitening <- white$whitening
    y <- white$y
  }
  result <- exact_test(y, whiten_basis(basis, whitening), threads)
  structure(class = "htest", c(result, list(
    method = "Exact test of a non-Gaussian subspace", data.name = name,
    alternative = "the subspace is tilted, or it misses signal"
  )))
}

tilt_share <- 0.98

exact_test <- function(y, basis, threads) {
  exact_result(tilt_test(y, basis, threads), threads)
}

exact_result <- function(tilt, threads) {
  missed <- exp(min(missed_signal(tilt$residuals, threads), 0))
  list(
    statistic = c("Wilks's lambda" = tilt$lambda), parameter = tilt$df,
    p.value = if (tilt$df[[1L]] > 0) joint_p(tilt$p, missed) else missed,
    parts = c(tilt = tilt$p, missed = missed)
  )
}

# Uniform when the two are uniform and independent.
joint_p <- function(tilt, missed) {
  min(-expm1(log1p(-c(tilt, missed)) / c(tilt_share, 1 - tilt_share)))
}

exact_rows_needed <- function(basis) nrow(basis) + ncol(basis) + 4L

tilt_test <- function(y, basis, threads) {
  if (nrow(y) < exact_rows_needed(basis)) {
    abort(
      "The exact test needs at least ", exact_rows_needed(basis), " rows ",
      "(p + d + 4), and there are ", nrow(y), "."
    )
  }
  d <- ncol(basis)
  if (d == nrow(basis)) {
    return(wilks_test(matrix(0, 0L, 0L), y[, 0L]))
  }
  signal <- signal_design(product(y, basis), threads)
  covariates <- attr(y, "covariates")[signal$order, , drop = FALSE]
  linear <- cbind(signal$design[, seq_len(d + 1L), drop = FALSE], covariates)
  design <- qr(cbind(linear, signal$design[, -seq_len(d + 1L)]))
  z <- product(y, complement(basis))[signal$order, , drop = FALSE]
  # Under the hypothesis the rotated rows past the rank are independent again.
  rotated <- qr.qty(design, z)
  fitted <- seq_len(design$rank)
  wilks_test(
    rotated[fitted[design$pivot[fitted] > ncol(linear)], , drop = FALSE],
    rotated[-fitted, , drop = FALSE]
  )
}

# (1, V, h(V)), with its rows in `order`. The axes that `v` came in have seen
# the rest, so it is whitened afresh to axes of its own.
signal_design <- function(v, threads) {
  if (ncol(v) == 0L) {
    return(list(design = matrix(1, nrow(v)), order = seq_len(nrow(v))))
  }
  white <- whiten_again(v, threads)
  u <- white$y %*% orient_scores(white$y, diag(ncol(v)))$rotation
  h <- score_values(fit_score(u), u)$value
  # A score too faint for the model still has a rough shape.
  faint <- colSums(h^2) < 1e-8
  if (any(faint)) h[, faint] <- .Call(C_chf_moments, u, threads)$h[, faint]
  list(design = cbind(1, u, h), order = white$rows)
}

wilks_test <- function(effects, residuals) {
  q <- ncol(residuals)
  m <- nrow(effects)
  result <- list(lambda = 1, df = c(df1 = 0, df2 = 0), p = 1)
  if (m > 0L) {
    ratio <- effects %*% positive_power(cross_product(residuals), -0.5)
    log_lambda <- -sum(log1p(svd(ratio, 0L, 0L)$d^2))
    root <- if (q * m > 2L) sqrt(((q * m)^2 - 4) / (q^2 + m^2 - 5)) else 1
    df <- c(
      df1 = q * m,
      df2 = root * (nrow(residuals) + (m - q - 1) / 2) - q * m / 2 + 1
    )
    f <- expm1(-log_lambda / root) * df[[2L]] / df[[1L]]
    p <- stats::pf(f, df[[1L]], df[[2L]], lower.tail = FALSE)
    result <- list(lambda = exp(log_lambda), df = df, p = p)
  }
  c(result, list(residuals = residuals))
}

# The log of a bound on the chance that a search of Gaussian rows finds as much
# as it does in `z`. Noise passes the cutoff at most 5% of the time, and its
# evidence has an exponential tail whose rate is at least 0.7.
missed_signal <- function(z, threads) {
  if (ncol(z) == 0L) {
    return(0)
  }
  white <- whiten_again(z, threads)
  found <- search_subspace(white$y, 1L, list(threads = threads))$evidence
  log(0.05) - 0.7 * (found$evidence[[1L]] - found$cutoff[[1L]])
}
