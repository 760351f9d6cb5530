#' The asymptotic covariance of an estimated subspace
#'
#' Computes the matrix \eqn{C(\Gamma_0, P_0, F)} of the thesis: the limit of
#' \eqn{n \, \mathrm{cov}(\mathrm{vec}\, B)}, where the estimate is
#' \eqn{\Gamma_0 + \Gamma_\perp B} to first order, in whitened coordinates.
#'
#' Let \eqn{V} and \eqn{V^*} be independent copies of the white signal,
#' \eqn{u = V - V^*}, \eqn{K(u) = \exp(-|u|^2/2)}, \eqn{q = p - d} and
#' \deqn{M = E\, K(u) (I - 2 u u^T + V V^{*T}), \quad
#'   h(v) = E\, K(v - V) (v - 2V), \quad H = E\, h(V) h(V)^T.}
#' Let \eqn{L} be the least-squares projection of \eqn{h(V)} on \eqn{(1, V)},
#' and \eqn{\lambda = (9/8)^{q/2 + 1}}. For the characteristic-function
#' estimator, \eqn{C = D \otimes I_q}, where
#'
#' * \eqn{D = \lambda M^{-1} H M^{-1}} if the mean and covariance are known
#'   (Corollary 2.3.5);
#' * \eqn{D = M^{-1} (\lambda H - E\, L L^T) M^{-1}} if they are estimated
#'   (Theorem 2.3.8, for the subspace of the original variables).
#'
#' So estimating them lowers the variance. Theorem 2.3.8 itself is about the
#' subspace of the data after whitening by \eqn{\Sigma^{-1/2}}, which moves with
#' the sample covariance. Give `basis` and `cov` for that matrix. It is
#' \eqn{(D + I/4) \otimes I_q} at \eqn{\Sigma = I}, and has no Kronecker form in
#' general. The derivative of the matrix root is taken exactly, in place of the
#' thesis's factor \eqn{\Sigma^{1/4} \otimes \Sigma^{-1/4}}.
#'
#' Expectations are replaced by means over pairs of distinct rows, in time
#' linear in \eqn{n}. The theory assumes independent rows and finite fourth
#' moments (third, if the mean and covariance are known).
#'
#' @param signal A sample from the signal's law, with a column for each of its
#'   \eqn{d} dimensions; it is centred and whitened by the symmetric root. Or a
#'   fit by method `"chf"` or `"efficient"`, for that estimator's own covariance
#'   as [vcov.ngca()] uses it.
#' @param p The number of variables. Not for a fit.
#' @param known Whether the mean and covariance are known. Not for a fit.
#' @param basis,cov The true basis \eqn{\Gamma_0} (\eqn{p} by \eqn{d}; the
#'   signal is `x %*% basis`) and covariance \eqn{\Sigma} of the variables, for
#'   the whitened subspace. Not for a fit.
#' @return A matrix of size \eqn{d (p - d)}, at most 10,000, for the columns of
#'   \eqn{B} stacked in order. For the whitened subspace, its attributes `basis`
#'   and `complement` are the \eqn{\Gamma_0} and \eqn{\Gamma_\perp} that define
#'   \eqn{B}.
#' @references
#' Bean, D. (2014). *Non-Gaussian Component Analysis*. PhD thesis, University
#' of California, Berkeley. Section 2.3.
#' @seealso [vcov.ngca()] and [ngca_region()], which never form this matrix.
#' @examples
#' signal <- ngca_sim("mixture", n = 20000, p = 2)$signal
#' diag(ngca_acov(signal, p = 5, known = TRUE))
#' diag(ngca_acov(signal, p = 5))
#' diag(ngca_acov(signal, p = 5, basis = diag(5)[, 1:2], cov = diag(5)))
#' @export
ngca_acov <- function(signal, p, known = FALSE, basis = NULL, cov = NULL) {
  if (inherits(signal, "ngca")) {
    if (nargs() > 1L) {
      abort("A fit sets `p` and `known` itself, and takes no other argument.")
    }
    fit <- inference_fit(signal)
    return(expand_factor(fit$n * model_covariance(fit), fit$rank - fit$d))
  }
  v <- white_signal(signal)
  d <- ncol(v)
  p <- check_count(p, min = d)
  moments <- chf_moments(v, default_threads())
  acov <- expand_factor(chf_factor(moments, p - d, check_flag(known)), p - d)
  if (is.null(basis) && is.null(cov)) {
    return(acov)
  }
  if (known || is.null(basis) || is.null(cov)) {
    abort("Give `basis` and `cov` together, and with `known = FALSE`.")
  }
  basis <- basis_matrix(basis, "basis")
  if (!identical(dim(basis), c(p, d))) {
    abort("`basis` must be ", p, " by ", d, ".")
  }
  whitening_acov(v, basis, covariance_root(cov, p, "cov")) + acov
}

# What the sample covariance's root adds, uncorrelated with the rest. Each entry
# of B gains a quadratic form in the whitened row, taken in the eigenbasis.
whitening_acov <- function(v, basis, root) {
  p <- nrow(basis)
  d <- ncol(basis)
  if (as.double(p)^2 * d * (p - d) > 5e7) {
    abort("For the whitened subspace, p^2 d (p - d) must be at most 5e7.")
  }
  orthonormal_span(basis, "basis")
  axes <- svd(root, nu = 0L)
  signal <- polar_factor(axes$d * crossprod(axes$v, basis))
  rest <- complement(signal)
  structure(
    .Call(C_whitening_covariance, v, axes$d, signal, rest),
    basis = axes$v %*% signal, complement = axes$v %*% rest
  )
}

# Row i is vec(a_i b_i').
row_products <- function(a, b) {
  a[, rep(seq_len(ncol(a)), ncol(b)), drop = FALSE] *
    b[, rep(seq_len(ncol(b)), each = ncol(a)), drop = FALSE]
}

largest_covariance <- 10000L

check_covariance_size <- function(size) {
  if (size > largest_covariance) {
    abort(
      "The covariance matrix would have ", size, " rows, and the limit is ",
      largest_covariance, ". summary(), confint() and ngca_region() do ",
      "without it.",
      class = "ngca_too_large"
    )
  }
}

expand_factor <- function(factor, q) {
  check_covariance_size(as.double(q) * ncol(factor))
  kronecker(factor, diag(q))
}

white_signal <- function(signal) {
  white <- suppressMessages(whiten_data(as.matrix(signal)))
  if (ncol(white$y) < NCOL(signal)) {
    abort("The columns of `signal` must vary and be linearly independent.")
  }
  product(white$y, t(polar_factor(white$whitening$whitener)))
}

# The d by d matrices M, H and E L L'.
chf_moments <- function(v, threads) {
  sums <- .Call(C_chf_moments, v, threads)
  design <- qr(cbind(1, v))
  linear <- qr.qty(design, sums$h)[seq_len(design$rank), , drop = FALSE]
  list(
    curvature = sums$curvature, second = cross_product(sums$h) / nrow(v),
    linear = crossprod(linear) / nrow(v)
  )
}

chf_factor <- function(moments, q, known) .Call(C_chf_factor, moments, q, known)

# A power of a symmetric matrix, with eigenvalues lifted above rounding.
positive_power <- function(x, power) {
  if (length(x) == 0L) {
    return(x)
  }
  parts <- eigen(x, symmetric = TRUE)
  values <- pmax(parts$values, 1e-12 * max(abs(parts$values)), 1e-100)
  parts$vectors %*% (values^power * t(parts$vectors))
}

has_theory <- function(fit) !is.null(estimator_of(fit)$equations)

# There is only one subspace of dimension 0, or of the full rank.
is_certain <- function(fit) fit$d == 0L || fit$d == fit$rank

# The fit's own D / n, for the axes of `fit$basis`.
model_covariance <- function(fit) {
  if (is_certain(fit)) {
    return(matrix(0, fit$d, fit$d))
  }
  if (!has_theory(fit)) {
    abort(
      "Method \"", fit$method, "\" has no asymptotic covariance. Use ",
      "`type = \"bootstrap\"`, or method \"efficient\" or \"chf\"."
    )
  }
  tilt_covariance(fit, widening = estimator_of(fit)$widening(fit))
}

inference_fit <- function(fit) {
  if (!inherits(fit, "ngca")) {
    abort("`fit` must be a result of ngca().")
  }
  if (!is.null(fit$sparse)) {
    abort(selection_note, class = "ngca_selected")
  }
  current_fit(fit)
}

selection_note <- paste(
  "A sparse fit chose its variables from the same rows, so its intervals and",
  "tests would be too narrow. Choose the variables on one part of the rows,",
  "and fit those variables without `sparse` on the other part."
)
