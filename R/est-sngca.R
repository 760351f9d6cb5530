#' Sparse NGCA, and its semidefinite relaxation
#'
#' `ngca(x, d, method = "sngca")` and `method = "sdp"` are the two estimators of
#' Diederichs et al. They combine test functions so that the covariance drops
#' out of Stein's identity. It is the combinations that are sparse: for a signal
#' on few variables, see [ngca-sparse]. Their settings are passed to [ngca()] by
#' name.
#'
#' @details
#' For \eqn{L} test functions \eqn{g}, let \eqn{U} and \eqn{G} be the
#' \eqn{p \times L} matrices with columns \eqn{\mathrm{mean}(\nabla g)} and
#' \eqn{\mathrm{mean}(x g)}. If \eqn{Gc = 0}, then \eqn{Uc} lies near the
#' non-Gaussian subspace.
#'
#' `"sngca"` solves, for each of several unit probes \eqn{\xi},
#' \deqn{\min_c |\xi - Uc|^2, \quad |c|_1 \le 1, \quad Gc = 0,}
#' and takes the \eqn{d} longest axes of an ellipsoid that rounds the convex
#' hull of all \eqn{\pm Uc}.
#'
#' `"sdp"` takes the leading eigenvectors of the \eqn{P} that solves
#' \deqn{\min_P \max_Z \mathrm{tr}\{U'(I - P)UZ\}}
#' over \eqn{0 \preceq P \preceq I} with trace \eqn{d}, and \eqn{Z \succeq 0}
#' with \eqn{\sum |Z_{jk}| \le 1} and \eqn{\mathrm{tr}(GZG') \le \delta^2}.
#'
#' Both repeat this, drawing directions from the last estimate. Their time is
#' linear in \eqn{n}, plus a part that grows as \eqn{p^3}. They refuse more than
#' 100 and 50 variables.
#'
#' @section What is the authors' and what is ours:
#' The two problems, the ellipsoid and the adaptation are the authors', as Bean
#' (2014, section 1.4) describes them. Their test of each axis for normality is
#' left to [ngca_dim()].
#'
#' The defaults and the solvers (ADMM, Khachiyan's steps, and primal-dual steps)
#' are this package's, as are these choices. The test functions are those of
#' [ngca-mipp] with \eqn{a \ge 0.5}, less their linear parts, and scaled to
#' equal noise. From the second round on, half the directions and probes come
#' from the last estimate. Two defaults depart from the papers:
#'
#' * Each direction first takes FastICA steps, without which the methods often
#'   miss the signal. `steps = 0` gives the authors' sampling.
#' * The data are whitened. With `whiten = FALSE` the directions, probes and
#'   distances are those of the standardised variables, as in the papers; the
#'   covariance then serves only the FastICA steps and the functions' scales.
#'   That fit is unchanged by a change of units, but not by mixing variables.
#'
#' @section Settings:
#' \describe{
#'   \item{`functions`}{Test functions in each of the four families: \eqn{5p}
#'     for `"sngca"` and \eqn{2p} for `"sdp"`. At least \eqn{p / 2}.}
#'   \item{`steps`}{FastICA steps for each direction: \eqn{0.3p}, rounded and
#'     kept from 3 to 10.}
#'   \item{`whiten = TRUE`}{See above.}
#'   \item{`solver_steps = 60`}{Steps of the convex solver in each round.}
#'   \item{`max_iter`}{Rounds, all of which are run: 5 for `"sngca"` and 4 for
#'     `"sdp"`.}
#'   \item{`probes = 4 * p`}{`"sngca"` only: the number of probes, at least
#'     \eqn{p}.}
#'   \item{`delta = 0`}{`"sdp"` only: the slack \eqn{\delta}. The columns of
#'     \eqn{G} have noise of length about \eqn{n^{-1/2}}.}
#' }
#'
#' @section Details of the fit:
#' `fit$details` has the `eigenvalues` of the ellipsoid's matrix or of \eqn{P},
#' and `movement`, as in [ngca-mipp]. For `"sdp"` it also has `bounds`, between
#' which the last round's saddle value must lie, and `duality_gap`, their
#' difference as a share of the upper one. The default stops early, at a gap of
#' about 0.8, and some thousands of `solver_steps` close it. That does not
#' improve the estimate: the exact solution rests on a few functions, and tends
#' to be noisier.
#'
#' @references
#' Diederichs, E. et al. (2010). Sparse non-Gaussian component analysis. *IEEE
#' Transactions on Information Theory* 56, 3033--3047.
#'
#' Diederichs, E. et al. (2013). Sparse non Gaussian component analysis by
#' semidefinite programming. *Machine Learning* 91, 211--238.
#'
#' Bean, D. (2014). *Non-Gaussian Component Analysis*. PhD thesis, University of
#' California, Berkeley.
#' @family estimators from the literature
#' @examples
#' ngca(iris[1:4], 1, method = "sngca")
#' ngca(iris[1:4], 1, method = "sdp", delta = 0.01)$details$duality_gap
#' @name ngca-sngca
#' @aliases ngca-sdp
NULL

adaptation_control <- function(functions, most, steps, whiten, solver_steps,
                               max_iter) {
  list(
    functions = check_optional_count(functions, 2, most),
    steps = check_optional_count(steps, 0, 1000),
    whiten = check_flag(whiten),
    solver_steps = check_count(solver_steps),
    max_iter = check_count(max_iter)
  )
}

sngca_control <- function(functions = NULL, probes = NULL, steps = NULL,
                          whiten = TRUE, solver_steps = 60, max_iter = 5) {
  c(
    adaptation_control(functions, 2000, steps, whiten, solver_steps, max_iter),
    list(probes = check_optional_count(probes, 2, 2000))
  )
}

# The symmetric matrix that takes whitened rows to the standardised variables,
# up to a rotation.
standardising_map <- function(inverse_whitener) {
  parts <- svd(correlations(inverse_whitener), nv = 0L)
  parts$u %*% (parts$d * t(parts$u))
}

adaptation_settings <- function(control, p, functions) {
  control <- fill_default(control, "functions", functions)
  control <- fill_default(control, "steps", min(max(round(0.3 * p), 3), 10))
  check_count(control$functions, ceiling(p / 2), name = "functions")
  if (!control$whiten) {
    control$to_working <- standardising_map(control$variables)
    control$to_white <- solve(control$to_working, tol = 0)
  }
  control
}

sngca_fit <- function(y, d, start, control) {
  p <- ncol(y)
  control <- fill_default(control, "probes", 4 * p)
  check_count(control$probes, p, name = "probes")
  control <- adaptation_settings(control, p, 5 * p)
  classical_result(.Call(C_sngca_fit, y, d, start, control))
}
