#' Joint low-rank estimators: cumulants and Hessians
#'
#' `ngca(x, d, method = "cumulant")` and `method = "hessian"` find the subspace
#' that holds most of a family of matrices, each of which vanishes on the
#' Gaussian part. Their settings are passed to [ngca()] by name.
#'
#' @details
#' For whitened rows \eqn{y}, both maximise
#' \deqn{Q(E) = \sum_k \|E' M_k E\|_F^2}
#' over orthonormal \eqn{p \times d} matrices \eqn{E}.
#'
#' * `"cumulant"` has a matrix for each pair of variables, with entries
#'   \eqn{\mathrm{cum}(y_i, y_j, y_k, y_l)}. It suits light tails, is upset by
#'   outliers, and cannot see a signal whose fourth cumulants are zero.
#' * `"hessian"` has \eqn{M(t) = I + \nabla^2 \log \phi(t)} at several points
#'   \eqn{t}, where \eqn{\phi} is the empirical characteristic function.
#'
#' Both take time in proportion to \eqn{n}: about \eqn{n p^4} and \eqn{n p^3}.
#' They refuse more than 60 and 100 variables. With 1000 rows, both often miss a
#' short-tailed signal among 20 or more.
#'
#' @section What is the authors' and what is ours:
#' The criterion, the two families and the idea of iterating an eigenproblem are
#' those of Kawanabe and Theis, as Bean (2014, section 1.4) describes them.
#'
#' The rest is this package's. The iteration starts at the leading eigenvectors
#' of \eqn{\sum M_k^2} and moves to those of \eqn{\sum M_k E E' M_k}, with
#' damping if \eqn{Q} fails to rise. Each Hessian is multiplied by
#' \eqn{|\phi(t)|}, since it is noisy where \eqn{\phi} is small. The points are
#' spread evenly over a sphere; a second fit then uses as many points inside the
#' first fit's subspace, or inside `start`, at 0.8 times the radius.
#'
#' @section Settings:
#' \describe{
#'   \item{`max_iter = 500`}{The most iterations.}
#'   \item{`tol = 1e-10`}{The iteration stops when the mean squared sine of the
#'     angles between successive subspaces is below this.}
#'   \item{`points = 10 * p`}{`"hessian"` only: the number of points.}
#'   \item{`radius = 1.5`}{`"hessian"` only: the points' length.}
#' }
#'
#' @section Details of the fit:
#' `fit$details$eigenvalues` are those of \eqn{\sum M_k E E' M_k}; the first
#' \eqn{d} sum to \eqn{Q}. `fit$details$movement` is the size of the last step.
#'
#' @references
#' Kawanabe, M. (2005). Linear dimension reduction based on the fourth-order
#' cumulant tensor. *ICANN*, Lecture Notes in Computer Science 3697, 151--156.
#'
#' Kawanabe, M. and Theis, F. J. (2006). Estimating non-Gaussian subspaces by
#' characteristic functions. *Proceedings of ICA'06*, 157--164.
#'
#' Bean, D. (2014). *Non-Gaussian Component Analysis*. PhD thesis, University of
#' California, Berkeley.
#' @family estimators from the literature
#' @examples
#' ngca(iris[1:4], 1, method = "cumulant")
#' ngca(iris[1:4], 1, method = "hessian", radius = 1)
#' @name ngca-cumulant
#' @aliases ngca-hessian
NULL

cumulant_control <- function(max_iter = 500, tol = 1e-10) {
  list(max_iter = check_count(max_iter), tol = check_number(tol, 1e-14, 1))
}

cumulant_fit <- function(y, d, start, control) {
  classical_result(.Call(C_cumulant_fit, y, d, start, control), control$tol)
}
