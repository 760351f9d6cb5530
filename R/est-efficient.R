#' The default estimator
#'
#' The algorithm of `ngca(x)`, step by step. It searches for non-Gaussian
#' directions, then takes Newton steps along an estimate of the signal's score.
#' With the true score, such steps reach the information bound. It uses no
#' random numbers, and is the same at any thread count and, unless a variable is
#' rounded, under any invertible affine change of the variables.
#'
#' @section Step 1, whitening:
#' With mean \eqn{m} and covariance \eqn{S} (divisor \eqn{n}), the rows become
#' \eqn{y = S^{-1/2} (x - m)}, inside the span of the data. They are sorted by
#' length and turned to the eigenvectors of
#' \eqn{\sum y y' / (4 p + |y|^2)}, which frees what follows from the order of
#' the rows and from the coordinates.
#'
#' @section Step 2, search:
#' The evidence for a direction \eqn{w}, picked among \eqn{q} dimensions, is
#' \deqn{E(w) = \log \mathrm{BF}(w'y) - \frac{q - 1}{2} \log(1 + n I / q).}
#' The Bayes factor against the Gaussian is the better of an average over 128
#' fixed shapes and of three leave-one-out kernel estimates, plus a term for a
#' mean or spread that follows the directions already found. \eqn{I} is the
#' Fisher information that the density has beyond a Gaussian's.
#'
#' Directions are added one at a time. Starts come from a pool that climbs the
#' sample characteristic function, from the longest rows, from directions that
#' depend on those already found, and, with five variables or fewer, from a grid
#' of high frequencies. Each takes Newton steps on \eqn{E}. Without `d`, the
#' search ends at the first direction under the cutoff of [ngca_dim()].
#'
#' After four clear directions, or after one if most coordinates are plainly not
#' Gaussian, all the remaining axes climb together as in step 5. Those whose
#' marginal evidence passes the cutoffs are accepted as a block, and the search
#' goes on in the rest. If it ends with two to five directions, their span is
#' scanned for a fine lattice, and one that beats the first direction starts the
#' search again.
#'
#' @section Step 3, score:
#' Let \eqn{v} be the coordinates in the subspace and \eqn{z} the others. The
#' score \eqn{h(v)}, which is \eqn{-\nabla \log f(v)} less its linear part,
#' minimises the score-matching loss
#' \eqn{\mathrm{mean}(|h|^2 - 2 \, \mathrm{div} \, h)}, plus a charge for its
#' optimism, over weighted sums of three kinds of term. `summary()` names those
#' that were used.
#'
#' * Profiles along single axes, made of heavy tails, soft steps, walls at the
#'   edges of the data, and a wave if the values lie on a lattice.
#' * The same profiles in the distance from a centre.
#' * Gaussian mixtures of up to 30 components, on single axes and on groups of
#'   up to 8 dependent axes.
#'
#' @section Step 4, Newton steps:
#' A step solves \eqn{\mathrm{mean}(z h') = 0} to first order, and tilts the
#' subspace by
#' \deqn{B = -\mathrm{mean}(z h') A^{-1}, \quad A = \mathrm{mean}(\nabla h).}
#' It is damped by the secant rule, and is at most 30 degrees long. Then
#' \eqn{n \, \mathrm{cov}(\mathrm{vec} B)} tends to \eqn{D \otimes I} with
#' \eqn{D = A^{-T} \mathrm{cov}(h) A^{-1}}. The bound is \eqn{D = (J - I)^{-1}},
#' where \eqn{J} is the signal's Fisher information for location.
#'
#' The score is fitted and evaluated at each row's leave-one-out projection,
#' \eqn{v_i + |z_i|^2 A^{-T} h_i / n}, so it cannot learn the noise that the
#' subspace has fitted. Steps 3 and 4 alternate, at most 10 times, until a step
#' is under a third of its standard error; step 4 then goes on to a thirtieth.
#' With over 8 components, they alternate while the mean error falls.
#'
#' @section Step 5, axes:
#' The scores are turned inside the subspace, by the rule in [ngca()]. The
#' contrast of axis \eqn{j} is a sum of the negative entropies of five kernel
#' density estimates, of widths 0.05 to 0.625, with weights from score matching.
#' With \eqn{g_j} its slope, \eqn{G = \mathrm{mean}(v g')} and
#' \eqn{c_j = G_{jj} - \mathrm{mean}(dg_j / dv_j)}, a Newton step turns each
#' pair of axes by
#' \deqn{(G_{ij} - G_{ji}) / (c_i + c_j).}
#' That is exact for independent axes, and preconditions L-BFGS for others. A
#' step costs two \eqn{n d^2} products, and early steps take a few thousand
#' rows. Turns of 15 to 75 degrees are tried on the 28 most dependent pairs. If
#' the axes end up independent and there are at most 10,000 rows, one last step
#' takes smoother scores: the mean of step 3's and those of small Gaussian
#' mixtures.
#'
#' @section Many rows:
#' From about 20,000 distinct rows, step 2 takes a subsample that is evenly
#' spaced in \eqn{|y|}, step 3 a weighted one that is dense in the tails and at
#' sharp edges, and step 4 sums over all the rows. Signals too weak for a
#' subsample are then sought in histograms of all the rows, starting from the
#' extreme eigenvectors of step 1. With over 8 components, data of up to 4
#' million cells are held whole, and larger ones end step 5 with two Newton
#' steps on the histograms of all the rows.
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
  refined <- .Call(C_refine, y, control$weights, start, control$max_iter)
  # Whitening has used p of the rows' degrees of freedom.
  covariance <- refined$covariance * nrow(y) / max(nrow(y) - ncol(y), 1)
  score <- unpack_score(refined$score)
  new_estimate(
    refined$frame, refined$converged, refined$iterations,
    allow_for_unscored(covariance), score,
    details = score_details(score, product(y, refined$frame), control$weights)
  )
}

# An axis without a score could point anywhere in the complement.
allow_for_unscored <- function(covariance) {
  diag(covariance)[diag(covariance) <= 0] <- 1
  covariance
}
