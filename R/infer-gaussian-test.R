#' Test that the discarded part is Gaussian and independent of the signal
#'
#' Checks the model behind a fit. A small p-value says that `d` is too small,
#' that the search missed signal, or that the data have no Gaussian part.
#'
#' With \eqn{v} the scores and \eqn{z} the whitened rest, there are six quick
#' checks, which [summary.ngca()] also makes, and one search:
#' \describe{
#'   \item{skewness, kurtosis}{whether \eqn{z / |z|}, or its outer product,
#'     changes with \eqn{|z|};}
#'   \item{tails}{the mean of \eqn{|z|} against its Gaussian value;}
#'   \item{mean, spread, correlation}{whether \eqn{z}, \eqn{|z|^2} or
#'     \eqn{z z^T} changes with bounded functions of \eqn{v};}
#'   \item{direction}{the evidence in the least Gaussian direction of \eqn{z}.}
#' }
#' The statistic is the largest \eqn{-\log p} of their rough p-values. Fitting
#' makes the rest look more Gaussian than it is, so the null law is simulated
#' with refitting: each replicate keeps the scores, draws a Gaussian rest, and
#' is fitted by the same method and settings. With \eqn{k} of the \eqn{R}
#' replicates at least as extreme as the data, the p-value is
#' \eqn{(k + 1) / (R + 1)}.
#'
#' The test assumes independent rows and needs them all. It follows
#' [set.seed()], runs on the current `future::plan()` with the same result on
#' any plan, and reports through `progressr`.
#'
#' @param fit A fit from [ngca()], by any method.
#' @param replicates The number of simulated data sets.
#' @return An `htest`. Its element `checks` has each check's own simulated
#'   p-value, to show where the model fails.
#' @references
#' Bean, D. (2014). *Non-Gaussian Component Analysis*. PhD thesis, University
#' of California, Berkeley. Section 1.2 has the model.
#' @seealso [ngca_test()] for a subspace given in advance, and [plot.ngca()]
#'   with `part = "gaussian"` for a picture.
#' @examples
#' x <- ngca_sim("exponential", n = 300, p = 4)$x
#' ngca_gaussian_test(ngca(x, d = 2), replicates = 39)
#' ngca_gaussian_test(ngca(x, d = 1), replicates = 39)$p.value
#' @export
ngca_gaussian_test <- function(fit, replicates = 199L) {
  name <- deparse1(substitute(fit), nlines = 1L)
  fit <- inference_fit(fit)
  refuse_design(fit$design, "This test")
  replicates <- check_count(replicates, min = 19L)
  seen <- simulated <- 0
  if (fit$d < fit$rank) {
    y <- all_rows(fit)
    seen <- departures(y, fit$basis, fit$control$threads)
    draw <- function() gaussian_matrix(nrow(y), fit$rank - fit$d)
    simulated <- run_replicates(replicates, draw, null_departures, fit, y)
  }
  simulated <- matrix(unlist(simulated), length(seen))
  tail_share <- function(beyond) (1 + sum(beyond)) / (1 + length(beyond))
  structure(class = "htest", list(
    statistic = c("largest departure" = max(seen)),
    parameter = c(replicates = ncol(simulated)),
    p.value = tail_share(apply(simulated, 2L, max) >= max(seen)),
    method = "Test of a Gaussian, independent rest, by simulation with refits",
    alternative = "the rest is not Gaussian, or depends on the signal",
    data.name = name,
    checks = stats::setNames(
      apply(simulated >= seen, 1L, tail_share), names(seen)
    )
  ))
}

departures <- function(y, basis, threads) {
  rest <- product(y, complement(basis))
  -c(rest_checks(y, basis), direction = missed_signal(rest, threads))
}

null_departures <- function(rest, fit, y) {
  rest <- less_covariates(rest, attr(y, "covariates"))
  simulated <- cbind(product(y, fit$basis), rest)
  if (!fit$moments_known) simulated <- white_columns(simulated)
  refit <- refit_rows(fit, simulated)
  departures(simulated, refit$basis, fit$control$threads)
}
