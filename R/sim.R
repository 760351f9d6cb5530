#' Simulate data with a known non-Gaussian subspace
#'
#' Hides a non-Gaussian signal among Gaussian coordinates and mixes them.
#'
#' By default a row is \eqn{x = \mu + A^T (s, z)}, the generative model of
#' Bean (2014, Definition 1.2.3): \eqn{s} is the signal in \eqn{d} dimensions,
#' \eqn{z} is standard Gaussian in the other \eqn{p - d}, \eqn{\mu} is drawn
#' from the standard Gaussian, and the mixing matrix \eqn{A} has random
#' singular vectors and condition number 10.
#'
#' With `noise`, a row is \eqn{x = \mu + L s + e} (Definition 1.2.6), where
#' \eqn{L^T} is the first \eqn{d} rows of \eqn{A} and \eqn{e} is Gaussian with
#' covariance \eqn{\Delta} in all \eqn{p} dimensions. The non-Gaussian subspace
#' is then spanned by \eqn{\Delta^{-1} L}.
#'
#' @section Named signals:
#' Each has two dimensions, mean zero and identity covariance. The first four
#' are models A to D of Blanchard et al. (2006).
#'
#' | name | law, before scaling |
#' | --- | --- |
#' | `"mixture"` | each axis an even mixture of N(-3, 1) and N(3, 1) |
#' | `"super"` | density proportional to \eqn{\exp(-\Vert s \Vert)} |
#' | `"sub"` | uniform on a disc |
#' | `"super_sub"` | a Laplace variable, and a uniform one that depends on it |
#' | `"gamma"` | independent gamma variables of shape 4 |
#' | `"t5"` | independent t variables on 5 degrees of freedom |
#' | `"clusters"` | three Gaussian clusters at the corners of a triangle |
#' | `"no_kurtosis"` | each axis an uneven mixture with no excess kurtosis |
#' | `"ring"` | the unit circle, plus noise of standard deviation 0.2 |
#' | `"exponential"` | independent exponential variables |
#'
#' @param signal One of the names below, or a function of `n` that returns an
#'   `n` by `d` matrix (a vector when `d` is 1).
#' @param n,p The numbers of rows and of variables.
#' @param noise `NULL` for none in the signal's own coordinates; a number, the
#'   standard deviation of Gaussian noise added to them; or the `p` by `p`
#'   covariance \eqn{\Delta} itself.
#' @return A list:
#' \item{x}{the `n` by `p` data.}
#' \item{basis}{a `p` by `d` basis of the true subspace: `x %*% basis` is the
#'   signal, plus a constant and any `noise`.}
#' \item{d}{the signal's dimension.}
#' \item{signal}{the `n` by `d` signal.}
#' \item{mixing}{the `p` by `p` matrix that takes latent rows to rows of `x`.
#'   For a named signal without `noise`, `crossprod(mixing)` is the covariance.}
#' \item{center}{\eqn{\mu}, which is the mean if the signal's is zero.}
#' @references
#' Bean, D. (2014). *Non-Gaussian Component Analysis*. PhD thesis, University
#' of California, Berkeley. Section 1.2.
#'
#' Blanchard, G. et al. (2006). In search of non-Gaussian components of a
#' high-dimensional distribution. *Journal of Machine Learning Research*, 7,
#' 247-282.
#' @seealso [subspace_dist()] to score an estimate.
#' @examples
#' sim <- ngca_sim("ring", n = 500, p = 6)
#' plot(sim$x[, 1:2])
#' plot(sim$x %*% sim$basis)
#'
#' # Your own signal, plus noise
#' parabola <- function(n) outer(runif(n, -2, 2), 1:2, "^")
#' sim <- ngca_sim(parabola, n = 500, p = 6, noise = 0.2)
#' plot(sim$x %*% sim$basis)
#' @export
ngca_sim <- function(signal, n, p, noise = NULL) {
  n <- check_count(n)
  s <- draw_signal(signal, n)
  d <- ncol(s)
  p <- check_count(p, min = d)
  mixing <- random_mixing(p)
  if (is.matrix(noise)) {
    model <- split_noise(mixing[seq_len(d), , drop = FALSE], noise)
    mixing <- model$mixing
    root <- model$root
  } else if (!is.null(noise)) {
    root <- diag(check_number(noise), d)
  }
  latent <- cbind(s, gaussian_matrix(n, p - d))
  center <- stats::setNames(stats::rnorm(p), paste0("x", seq_len(p)))
  if (!is.null(noise)) {
    latent[, seq_len(d)] <- s + gaussian_matrix(n, d) %*% root
  }
  x <- product(latent, mixing) + rep(unname(center), each = n)
  colnames(x) <- colnames(mixing) <- names(center)
  list(
    x = x, basis = solve(mixing)[, seq_len(d), drop = FALSE], d = d,
    signal = s, mixing = mixing, center = center
  )
}

draw_signal <- function(signal, n) {
  if (!is.function(signal)) {
    return(named_signals[[check_choice(signal, names(named_signals))]](n))
  }
  s <- signal(n)
  if (is.data.frame(s)) s <- as.matrix(s)
  if (!is_finite_array(s) || NROW(s) != n || NCOL(s) == 0L) {
    abort("`signal` must return finite numbers in ", n, " rows.")
  }
  matrix(as.double(s), n)
}

is_finite_array <- function(x) {
  is.numeric(x) && length(dim(x)) <= 2L && all(is.finite(x))
}

random_mixing <- function(p) {
  left <- qr.Q(qr(gaussian_matrix(p, p)))
  right <- qr.Q(qr(gaussian_matrix(p, p)))
  product(left, 10^seq(-0.5, 0.5, length.out = p) * right)
}

# Proposition 1.2.7: full noise is noise added to the signal plus an independent
# rest. The split is orthogonal in the coordinates where the noise is white.
split_noise <- function(loadings, noise) {
  root <- covariance_root(noise, ncol(loadings), "noise")
  white <- qr(backsolve(root, t(loadings), transpose = TRUE), tol = 0)
  rest <- qr.Q(white, complete = TRUE)[, -seq_len(nrow(loadings)), drop = FALSE]
  list(
    mixing = rbind(loadings, crossprod(rest, root)),
    root = t(solve(qr.R(white)))
  )
}

covariance_root <- function(x, p, name) {
  valid <- is_finite_array(x) && identical(dim(x), c(p, p)) &&
    isSymmetric(unname(x))
  root <- if (valid) tryCatch(chol(x), error = function(e) NULL)
  if (is.null(root)) {
    abort(
      "`", name, "` must be a symmetric, positive definite ", p, " by ", p,
      " matrix."
    )
  }
  root
}
