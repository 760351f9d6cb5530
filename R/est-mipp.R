#' Multi-index projection pursuit
#'
#' `ngca(x, d, method = "mipp")` is the estimator of Blanchard et al. (2006): it
#' runs thousands of short projection pursuits, and takes the principal
#' components of the directions that they find. Its settings are passed to
#' [ngca()] by name.
#'
#' @details
#' For whitened rows \eqn{y} and any smooth \eqn{g}, Stein's identity puts
#' \deqn{\beta(g) = \mathrm{mean}\{y g(y) - \nabla g(y)\}}
#' near the non-Gaussian subspace. Here \eqn{g(y) = h(w'y)}, with \eqn{h} from
#' four families:
#'
#' | \eqn{h(z)} | range of \eqn{a} |
#' | --- | --- |
#' | \eqn{z^3 \exp(-z^2 / 2a)} | 0.5 to 5 |
#' | \eqn{\tanh(az)} | 0.05 to 5 |
#' | \eqn{\sin(az)} | 0.05 to 4 |
#' | \eqn{\cos(az)} | 0.05 to 4 |
#'
#' Each \eqn{w} takes FastICA steps, \eqn{w \leftarrow \beta / |\beta|}. The
#' last \eqn{\beta} is divided by its standard error, and dropped if it is then
#' shorter than `threshold`. The estimate is the span of the leading
#' eigenvectors of \eqn{\sum \beta \beta'}. Time grows as \eqn{np}.
#'
#' @section What is the authors' and what is ours:
#' The algorithm, the families and the default numbers of functions and steps
#' are the authors'. Their code has a threshold of 1.6; 1.5 is that of the R
#' package fmri.
#'
#' This package takes the first directions from a low-discrepancy sequence in
#' place of random numbers, and half of them from `start` if one is given. When
#' fewer than \eqn{d} vectors pass the threshold, it warns and uses them all.
#'
#' A pursuit that has not settled after five steps is chaotic, and rounding
#' decides where it ends. This package therefore also finds the subspace with
#' such pursuits weighted down, and returns that one if the two differ by much
#' less than the sampling error. Otherwise the signal is faint, the wandering
#' pursuits help to find it, and rounding can move the estimate.
#'
#' @section Settings:
#' \describe{
#'   \item{`functions = 1000`}{Functions in each family, with evenly spaced
#'     \eqn{a}.}
#'   \item{`threshold = 1.5`}{The least signal-to-noise ratio to keep.}
#'   \item{`max_iter = 10`}{FastICA steps; all are taken.}
#' }
#'
#' @section Details of the fit:
#' `fit$details` has `eigenvalues`, the number of vectors `kept`, and
#' `movement`, the mean squared sine of the angles by which the last step moved
#' the subspace. The fit counts as converged if that is below 0.1.
#'
#' @references
#' Blanchard, G. et al. (2006). In search of non-Gaussian components of a
#' high-dimensional distribution. *Journal of Machine Learning Research* 7,
#' 247--282.
#' @family estimators from the literature
#' @examples
#' fit <- ngca(log(iris[1:4]), 1, method = "mipp")
#' fit$details$eigenvalues
#' @name ngca-mipp
NULL

mipp_control <- function(functions = 1000, threshold = 1.5, max_iter = 10) {
  list(
    functions = check_count(functions, 2, 1e5),
    threshold = check_number(threshold),
    max_iter = check_count(max_iter)
  )
}

mipp_fit <- function(y, d, start, control) {
  raw <- .Call(C_mipp_fit, y, d, start, control)
  kept <- as.integer(raw$extra[1L])
  if (kept < d) {
    warn(
      "Only ", kept, " of MIPP's vectors passed `threshold`, so all were ",
      "used. The data may have fewer than ", d, " non-Gaussian components.",
      class = "ngca_few_vectors"
    )
  }
  classical_result(raw, kept = kept)
}
