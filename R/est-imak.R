#' Iterative metric adaptation for radial kernels
#'
#' `ngca(x, d, method = "imak")` is the estimator of Kawanabe et al. (2007). It
#' builds test functions from Gaussian kernels, and narrows the kernels along
#' the directions found so far. Its settings are passed to [ngca()] by name.
#'
#' @details
#' For whitened rows \eqn{y}, centres \eqn{c_j} and a metric \eqn{M}, let
#' \deqn{g(y) = \sum_j a_j \exp\{-(y - c_j)' M (y - c_j) / 2s\}.}
#' For each width \eqn{s}, the weights \eqn{a} maximise the signal-to-noise
#' ratio of the vector \eqn{\beta(g)} of [ngca-mipp], which is a generalised
#' eigenproblem. The next \eqn{M} is \eqn{\sum \beta \beta'}, with its \eqn{d}
#' largest eigenvalues replaced by their mean, and scaled to trace \eqn{p}. The
#' first is \eqn{I}, or the projector on `start`. The estimate is the span of
#' the last metric's leading eigenvectors. Time grows as \eqn{n} times the
#' square of `kernels`. Beyond about 15 variables the first kernels often miss a
#' symmetric signal; a `start` from another method helps. It refuses more than
#' 300 variables.
#'
#' @section What is the authors' and what is ours:
#' The functions, the ratio and the metric's update are the authors', as Bean
#' (2014, section 1.4) describes them.
#'
#' All the defaults are this package's. The authors put a centre at every row,
#' at a cost of \eqn{n^3}, and keep one vector for each width. Here the centres
#' are rows evenly spaced in order of length, and each width gives \eqn{d}
#' vectors, since one alone often loses a direction.
#'
#' @section Settings:
#' \describe{
#'   \item{`kernels = 200`}{The number of kernels, cut to \eqn{n}; at most
#'     2000.}
#'   \item{`widths = c(1/8, 1/4, 1/2, 1)`}{The values of \eqn{s / p}.}
#'   \item{`ridge = 1e-5`}{Added to the diagonal of the noise matrix, as a share
#'     of that diagonal's mean.}
#'   \item{`max_iter = 10`}{Rounds of adaptation; all are run.}
#' }
#'
#' @section Details of the fit:
#' `fit$details` has the `eigenvalues` of \eqn{\sum \beta \beta'}, and
#' `movement`, as in [ngca-mipp].
#'
#' @references
#' Kawanabe, M. et al. (2007). A new algorithm of non-Gaussian component
#' analysis with radial kernel functions. *Annals of the Institute of
#' Statistical Mathematics* 59, 57--75.
#'
#' Bean, D. (2014). *Non-Gaussian Component Analysis*. PhD thesis, University of
#' California, Berkeley.
#' @family estimators from the literature
#' @examples
#' ngca(iris[1:4], 1, method = "imak")
#' @name ngca-imak
NULL

imak_control <- function(kernels = 200, widths = 2^(-3:0), ridge = 1e-5,
                         max_iter = 10) {
  if (!is.numeric(widths) || !length(widths) %in% 1:20 ||
        !all(is.finite(widths) & widths >= 1e-3 & widths <= 1e3)) {
    abort("`widths` must be 1 to 20 numbers from 0.001 to 1000.")
  }
  list(
    kernels = check_count(kernels, 2, 2000),
    widths = as.double(widths),
    ridge = check_number(ridge, 1e-12, 1),
    max_iter = check_count(max_iter)
  )
}

imak_fit <- function(y, d, start, control) {
  control$kernels <- min(control$kernels, nrow(y))
  classical_result(.Call(C_imak_fit, y, d, start, control))
}
