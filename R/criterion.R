pairwise_row_limit <- 50000L

#' The characteristic-function criterion
#'
#' Measures how far the data are from being Gaussian, and independent of the
#' signal, outside a given subspace. `ngca(method = "chf")` minimises it.
#'
#' Let \eqn{y_i} be the whitened rows, \eqn{v_i} their coordinates in the
#' subspace, \eqn{z_i} the \eqn{q} other coordinates, and
#' \eqn{K(u) = \exp(-|u|^2/2)}. Equation 2.5 of the thesis is
#' \deqn{\rho = \frac{1}{n^2} \sum_{i,j} K(y_i - y_j) + \frac{1}{n^2} \sum_{i,j}
#'   K(v_i - v_j) \{3^{-q/2} - 2^{1 - q/2} \exp(-|z_i|^2/4)\}.}
#' It is the Gaussian-weighted squared distance between the empirical
#' characteristic function and the one that the subspace implies.
#'
#' The first sum is the same for every subspace, and its time is quadratic in
#' \eqn{n}, so it is refused past 50,000 rows. `constant = FALSE` leaves it out.
#' The second sum takes linear time for a subspace of up to three dimensions;
#' for more it has the same limit on the rows.
#'
#' @param x A numeric matrix or data frame. Incomplete rows are treated as
#'   `getOption("na.action")` says.
#' @param basis A matrix with a row for each variable whose columns span the
#'   subspace, a vector, or a fit. Rows are matched by name when they have
#'   names.
#' @param center,cov A known mean and covariance. By default both are estimated,
#'   as in [ngca()].
#' @param constant Whether to include the first sum.
#' @param threads The most threads to use. It does not change the result.
#' @return A number.
#' @references
#' Bean, D. (2014). *Non-Gaussian Component Analysis*. PhD thesis, University
#' of California, Berkeley. Section 2.2.3 and Proposition 2.3.3.
#' @examples
#' x <- iris[, 1:4]
#' ngca_criterion(x, diag(4)[, 3:4]) # the two petal variables
#' ngca_criterion(x, ngca(x, 2, method = "chf"))
#' @export
ngca_criterion <- function(x, basis, center = NULL, cov = NULL, constant = TRUE,
                           threads = default_threads()) {
  check_flag(constant)
  threads <- check_count(threads)
  white <- whiten_data(x, center, cov, threads = threads)
  basis <- whiten_basis(basis, white$whitening)
  if (white$n > pairwise_row_limit && (constant || ncol(basis) > 3L)) {
    abort(
      "There are ", white$n, " rows, and a sum over all pairs takes at most ",
      pairwise_row_limit, ". Use fewer rows, or `constant = FALSE` with a ",
      "subspace of at most 3 dimensions.",
      class = "ngca_too_large"
    )
  }
  varying <- chf_evaluate(white$y, basis, threads, exact = TRUE)$value
  varying * 3^((ncol(basis) - ncol(white$y)) / 2) +
    if (constant) .Call(C_mean_kernel, white$y, threads) else 0
}
