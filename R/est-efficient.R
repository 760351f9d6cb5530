#' The default estimator
#'
#' `ngca(x, d, method = "efficient")` searches for non-Gaussian directions, then
#' takes Newton steps along an estimate of the signal's score. With the true
#' score, such steps reach the information bound.
#'
#' @section Search:
#' Directions are added one at a time. Starts come from a pool that climbs the
#' sample characteristic function, from the longest rows, from directions whose
#' mean or spread follows those already found, and, with five variables or
#' fewer, from a grid of high frequencies. They are polished and ranked by the
#' evidence of [ngca_dim()]. The search stops early when that is far above what
#' noise can reach.
#'
#' @section Newton steps:
#' Let \eqn{v} be the scores, \eqn{z} the other whitened coordinates, and
#' \eqn{h(v)} the estimated score less its linear part. A step tilts the
#' subspace by
#' \deqn{B = -\mathrm{mean}(z h') A^{-1}, \quad A = \mathrm{mean}(\nabla h),}
#' and \eqn{n \mathrm{cov}(\mathrm{vec} B)} tends to \eqn{D \otimes I} with
#' \eqn{D = A^{-T} \mathrm{cov}(h) A^{-1}}. The bound is \eqn{D = (J - I)^{-1}},
#' where \eqn{J} is the signal's Fisher information for location.
#'
#' The score is a weighted sum of three kinds of term, with weights from
#' penalised score matching; `summary()` names those that were used.
#'
#' * Profiles along single axes, made of heavy tails, soft steps, walls at the
#'   edges of the data, and a wave if the values lie on a lattice.
#' * The same profiles in the distance from a centre.
#' * Gaussian mixtures of up to 30 components, on single axes and on groups of
#'   up to 8 dependent axes.
#'
#' The score is fitted and evaluated at each row's leave-one-out projection,
#' \eqn{v_i + |z_i|^2 A^{-T} h_i / n}, so it cannot learn the noise that the
#' subspace has fitted, and it sharpens only as the subspace improves.
#'
#' The fit uses no random numbers. It is the same at any thread count, for any
#' order of the rows and under any invertible affine change of the variables.
#' It assumes independent rows with a finite covariance.
#'
#' @section Settings:
#' \describe{
#'   \item{`effort`}{The width of the search, from 0.1 to 1000; the default is
#'     1. Its time grows in proportion. More helps when \eqn{p^2} is near or
#'     above \eqn{n} and the signal has light tails or clusters.}
#'   \item{`max_iter`}{The limit on refits of the score plus final steps; the
#'     default is 200.}
#' }
#' With `start` there is no search.
#'
#' @inherit ngca references
#' @seealso [ngca()], [ngca_dim()]
#' @examples
#' # The triples of this generator lie on planes with normal (9, -6, 1).
#' normal <- coef(ngca(randu, d = 1))
#' round(normal / normal[3], 2)
#' @name ngca-efficient
NULL

efficient_control <- function(effort = 1, max_iter = 200L) {
  list(
    effort = check_number(effort, min = 0.1, max = 1000),
    max_iter = check_count(max_iter)
  )
}

efficient_fit <- function(y, d, start, control) {
  evidence <- NULL
  if (is.null(start)) {
    found <- search_subspace(y, d, control)
    start <- found$starts[[1L]]
    evidence <- found$evidence
  }
  refined <- .Call(C_refine, y, start, control$max_iter)
  frame <- refined$frame
  parts <- La.svd(frame)
  list(
    basis = parts$u %*% parts$vt,
    converged = refined$converged, iterations = refined$iterations,
    details = list(
      acov = frame_covariance(refined, parts, nrow(y)),
      score = refined$score, frame = frame,
      model = describe_score(refined$score), evidence = evidence
    )
  )
}

# G D G' from the covariance of the frame's oblique axes. An axis without a
# score could point anywhere in the complement.
frame_covariance <- function(refined, parts, n) {
  p <- nrow(parts$u)
  covariance <- refined$covariance * n / max(n - p, 1)
  unscored <- diag(covariance) == 0
  diag(covariance)[unscored] <- n
  dual <- parts$u %*% (parts$vt / parts$d)
  dual %*% tcrossprod(covariance, dual)
}
