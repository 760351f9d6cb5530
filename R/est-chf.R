#' The characteristic-function estimator
#'
#' `ngca(x, d, method = "chf")` is the estimator of the thesis's chapter 2: the
#' subspace that minimises [ngca_criterion()]. Its asymptotic covariance is
#' [ngca_acov()]. That grows exponentially with the number of variables, so the
#' default method is more accurate.
#'
#' A fit minimises the part of the criterion that depends on the subspace,
#' \deqn{\frac{1}{n^2} \sum_{i,j} K(v_i - v_j)
#'   \{1 - 2 (3/2)^{q/2} \exp(-|z_i|^2/4)\},}
#' by quasi-Newton steps on the Grassmann manifold, preconditioned by the matrix
#' \eqn{M} of [ngca_acov()]. The criterion has local minima. The first start is
#' from the default method's search, and further starts exchange one axis at a
#' time. No random numbers are used.
#'
#' The time is linear in \eqn{n}. For \eqn{d \le 3} the kernel \eqn{K}
#' factorises on a grid, to within 2e-7. For larger \eqn{d} the sum is over
#' pairs, until the rows outnumber the terms of a Hermite expansion that then
#' stands in for \eqn{K}: about 5,000 for \eqn{d \le 6}, and 20,000 beyond. Its
#' error is far below the sampling error for \eqn{d \le 8}; past that it
#' smooths the criterion, which costs some accuracy.
#'
#' @section Settings:
#' \describe{
#'   \item{`effort`}{The width of the search and the number of further starts,
#'     from 0.1 to 100; the default is 1.}
#'   \item{`max_iter`}{The limit on the final run's steps; the default is 200.}
#'   \item{`tol`}{The step, in radians, below which the run has converged; the
#'     default is 1e-7.}
#' }
#' With `start` there is one run, from that basis.
#'
#' @inherit ngca_criterion references
#' @seealso [ngca()]
#' @examples
#' sim <- ngca_sim("clusters", n = 500, p = 5)
#' fit <- ngca(sim$x, d = 2, method = "chf")
#' c(ngca_criterion(sim$x, fit), ngca_criterion(sim$x, sim$basis))
#' @name ngca-chf
NULL

chf_control <- function(effort = 1, max_iter = 200L, tol = 1e-7) {
  list(
    effort = check_number(effort, 0.1, 100), max_iter = check_count(max_iter),
    tol = check_number(tol, 1e-12, 1)
  )
}

chf_fit <- function(y, d, start, control) {
  run <- chf_descend(y, start, control)
  errors <- chf_errors(
    y, run$basis, control$size, control$moments_known, control$threads
  )
  new_estimate(
    run$basis, run$converged, run$iterations, errors$covariance,
    details = errors["df"]
  )
}

chf_descend <- function(y, start, control) {
  .Call(C_chf_descend, y, start, control)
}

chf_evaluate <- function(y, basis, threads, exact = FALSE) {
  .Call(C_chf_evaluate, y, basis, exact, threads)
}

lowest <- function(runs) runs[[which.min(vapply(runs, `[[`, 0, "value"))]]

# The search looks for any departure from the Gaussian, and its best subspace
# can lie in the basin of a local minimum of this criterion. So each axis is in
# turn exchanged for others, on a share of the rows.
chf_best_start <- function(y, found, control) {
  rough <- list(max_iter = 30L, tol = 5e-3, threads = control$threads)
  d <- ncol(found)
  share <- thin_rows(y, if (d > 2L) 1000L else 4000L)
  best <- chf_descend(share, found, rough)
  others <- quasi_directions(ncol(y), ceiling(8 * control$effort))
  for (trial in seq_len(ncol(others))) {
    # Every other trial drops M's last eigenvector, the most Gaussian axis.
    axes <- best$basis %*% eigen(best$curvature, symmetric = TRUE)$vectors
    kept <- axes[, -(if (trial %% 2L == 1L) d else d - (trial / 2) %% d)]
    start <- orthonormal_columns(cbind(kept, others[, trial]))
    best <- lowest(list(best, chf_descend(share, start, rough)))
  }
  if (nrow(share) == nrow(y)) {
    return(best$basis)
  }
  # A share may be too small to show the signal that the search found.
  distant <- max(principal_angles(found, best$basis)) > 0.3
  rivals <- c(list(best$basis), if (distant) list(found))
  lowest(lapply(rivals, chf_descend, y = y, control = rough))$basis
}
