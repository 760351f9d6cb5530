#' Distances between subspaces
#'
#' Compares the column spaces of two bases, whatever their rotation or scale.
#'
#' The principal angles \eqn{\theta_k} have as cosines the singular values of
#' \eqn{A^T B}, for orthonormal bases \eqn{A} and \eqn{B}. They are computed
#' from sines and cosines together, so that tiny angles keep their accuracy.
#' The arc length \eqn{(\sum_k \theta_k^2)^{1/2}} is the metric of the thesis.
#' The projection distance is \eqn{\Vert A A^T - B B^T \Vert_F / \sqrt{2}},
#' which is \eqn{(\sum_k \sin^2 \theta_k)^{1/2}} for equal dimensions.
#'
#' When the dimensions differ there are as many angles as the smaller one has,
#' and each further dimension enters the arc length as a right angle.
#'
#' @param a,b Each a matrix with a row for each variable, a vector, or a fit,
#'   whose [coef()] is used. Rows are matched by name when both have names.
#' @param cov The inner product, as the covariance matrix of the variables.
#'   With it the cosines are the canonical correlations of the two sets of
#'   scores, and the variables' units do not matter. `NULL` is Euclidean.
#' @return A list of `angles` (in radians, smallest first), `arc` and
#'   `projection`.
#' @references
#' Bean, D. (2014). *Non-Gaussian Component Analysis*. PhD thesis, University
#' of California, Berkeley. Sections 2.2.3 and 2.3.1.
#' @examples
#' subspace_dist(c(1, 0, 0), c(1, 1, 0))
#'
#' # How far are the leading principal components from the signal?
#' sim <- ngca_sim("clusters", n = 500, p = 5)
#' subspace_dist(prcomp(sim$x)$rotation[, 1:2], sim$basis, cov = cov(sim$x))
#' @export
subspace_dist <- function(a, b, cov = NULL) {
  a <- basis_matrix(a, "a")
  b <- basis_matrix(b, "b")
  b <- b[matching_rows(a, b, "b"), , drop = FALSE]
  if (!is.null(cov)) {
    root <- covariance_root(cov, nrow(a), "cov")
    named <- if (is.null(rownames(a))) b else a
    root <- root[, matching_rows(named, cov, "cov"), drop = FALSE]
    a <- root %*% a
    b <- root %*% b
  }
  angles <- principal_angles(orthonormal_span(a, "a"), orthonormal_span(b, "b"))
  unmatched <- abs(ncol(a) - ncol(b))
  list(
    angles = angles,
    arc = sqrt(sum(angles^2) + unmatched * (pi / 2)^2),
    projection = sqrt(sum(sin(angles)^2) + unmatched / 2)
  )
}

# For orthonormal `a` and `b`; smallest first.
principal_angles <- function(a, b) {
  if (ncol(a) < ncol(b)) {
    return(principal_angles(b, a))
  }
  if (ncol(b) == 0L) {
    return(numeric())
  }
  inner <- crossprod(a, b)
  atan2(rev(svd(b - a %*% inner, 0L, 0L)$d), svd(inner, 0L, 0L)$d)
}

basis_matrix <- function(x, name) {
  if (inherits(x, c("ngca", "pfc"))) x <- stats::coef(x)
  if (!is_finite_array(x) || NROW(x) == 0L) {
    abort("`", name, "` must be a fit, or a finite numeric matrix or vector.")
  }
  as.matrix(x)
}

# The rows of `x` in the order of those of `reference`.
matching_rows <- function(reference, x, name) {
  if (nrow(x) != nrow(reference)) {
    abort(
      "`", name, "` has ", nrow(x), " variables, but `a` has ",
      nrow(reference), "."
    )
  }
  wanted <- rownames(reference)
  given <- rownames(x)
  if (is.null(wanted) || is.null(given) || identical(wanted, given)) {
    return(seq_len(nrow(x)))
  }
  rows <- match(make.unique(wanted), make.unique(given))
  if (anyNA(rows)) {
    abort("`", name, "` lacks variables: ", toString(wanted[is.na(rows)]), ".")
  }
  rows
}

orthonormal_span <- function(x, name) {
  if (ncol(x) == 0L) {
    return(x)
  }
  # Variables in mixed units make independent columns nearly parallel.
  decomposition <- qr(x, tol = 1e-14)
  if (decomposition$rank < ncol(x)) {
    abort("The columns of `", name, "` are linearly dependent.")
  }
  qr.Q(decomposition)
}
