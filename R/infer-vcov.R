#' Covariance and confidence intervals of the coefficients
#'
#' `vcov()` is the covariance of `as.vector(coef(object))`, and `confint()`
#' gives an interval for each entry, or for each loading.
#'
#' @section What an interval is for:
#' An interval is for a variable's weight in a component, once components are
#' matched to their sources in order and sign. It covers the errors of the
#' subspace, of the axes inside it, and of their scale. It does not cover the
#' choice of `d` or of principal components, or a search that missed the signal.
#'
#' With `axes = FALSE` it is for an entry of the estimated basis *after its
#' projection on the true subspace*, in the inner product of the sample
#' covariance \eqn{S}. That says how far the coefficients must move to be free
#' of Gaussian noise. This covariance is singular, and it is zero when nothing
#' is discarded. A fit saved by version 0.1.0 has only this one, and says so.
#'
#' @section The axes:
#' The components \eqn{v} are white, and each pair solves
#' \eqn{\mathrm{mean}(v_j h_k - v_k h_j) = 0}, where \eqn{h_k} is the estimated
#' score of component \eqn{k} less its linear part. With \eqn{a_k} the mean
#' slope of \eqn{h_k}, component \eqn{k} holds a share
#' \deqn{-\mathrm{mean}(v_j h_k - v_k h_j + a_j v_j v_k) / (a_j + a_k)}
#' of source \eqn{j}, and its scale is out by
#' \eqn{-\mathrm{mean}(v_k^2 - 1) / 2}. The variances of these means come from
#' the rows, or the units of sampling, when the fit is made. They are the same
#' for every `type`, and are taken as independent of the subspace's error.
#'
#' Each pair is treated by itself, which is exact in large samples of
#' independent sources. The axes of dependent components, as in most real
#' tables, can vary several times more; the summary says so, and
#' [ngca_stability()] measures it. Where turning a pair changes nothing, as in a
#' ring or between two Gaussian axes, its angle is taken as uniform. The
#' intervals are then wide, and [summary.ngca()] names the components.
#'
#' @section Types:
#' These are for the error of the subspace.
#' \describe{
#'   \item{`"model"`}{\eqn{(D / n) \otimes (S^{-1} - W W^T)}, for coefficients
#'     \eqn{W} and the \eqn{D} of [ngca_acov()]. It assumes that the discarded
#'     part is Gaussian and independent of the signal. For `"efficient"`,
#'     \eqn{D} comes from leave-one-out projections, and for `"chf"` from the
#'     criterion's slope and curvature at each row. It includes terms of second
#'     order and its own noise. Two constants, fitted in simulations, allow for
#'     a score that was fitted to the same rows; see `vignette("uncertainty")`.}
#'   \item{`"sandwich"`}{\eqn{J^{-1} \Psi J^{-T} / n}, from the Jacobian \eqn{J}
#'     of the estimating equations and the covariance \eqn{\Psi} of each row's
#'     influence on them, with the same allowance. It stays valid when the rest
#'     is not Gaussian or `d` is too small; the true subspace is then the one
#'     that the method tends to. It starts from 4,000 rows, and takes more
#'     from the data if few of those carry the variance; its size always comes
#'     from all the rows. When \eqn{d (p - d)} is over 150, each axis is solved
#'     by itself. `"chf"` needs \eqn{d (p - d)} to be at most 200.}
#'   \item{`"bootstrap"`}{Refits on resampled rows, for any method, under the
#'     same weak assumptions. It errs on the wide side for weak or sharp-edged
#'     signals. It needs all the rows, follows [set.seed()], runs on the current
#'     `future::plan()` with the same result on any plan, and reports through
#'     `progressr`.}
#'   \item{`"auto"`}{`"model"`, unless the quick checks of
#'     [ngca_gaussian_test()] reject it at the 2% level, and then `"sandwich"`.
#'     Neither uses random numbers. Methods other than `"efficient"` and `"chf"`
#'     get `"bootstrap"`, as does a `"chf"` fit too large for its sandwich.}
#' }
#' For a variable that is itself part of the signal, the first-order variance
#' vanishes and the error is a product of two small terms. Every type allows
#' for that.
#'
#' All types assume finite fourth moments; [ngca-design] says how they allow for
#' series, subjects and weights. A fit with `sparse = TRUE` is refused, as it
#' chose its variables from the same rows.
#'
#' @param object A fit from [ngca()].
#' @param type The kind of covariance; see below.
#' @param replicates The number of bootstrap refits.
#' @param parm Which coefficients: their numbers, their names (such as
#'   `"NG1:x2"`), or the names of variables. All by default.
#' @param level The confidence level.
#' @param axes Whether to include the errors of the axes and of their scale.
#' @param what `"coefficients"`, or `"loadings"` for `object$loadings`, whose
#'   errors always include those of the axes.
#' @param ... Not used.
#' @return `vcov()`: a matrix of size \eqn{p d}, at most 10,000. `confint()`: a
#'   matrix with a row for each coefficient and a column for each limit.
#' @references
#' Bean, D. (2014). *Non-Gaussian Component Analysis*. PhD thesis, University
#' of California, Berkeley. Section 2.3.
#' @seealso [summary.ngca()], and [ngca_region()] for the subspace as a whole.
#' @examples
#' fit <- ngca(ngca_sim("clusters", n = 500, p = 4)$x, d = 2)
#' sqrt(diag(vcov(fit)))
#' confint(fit, "x1")
#' confint(fit, "x1", axes = FALSE)
#' confint(fit, "x1", what = "loadings")
#' confint(fit, "x1", type = "bootstrap", replicates = 50)
#' @export
vcov.ngca <- function(object, type = "auto", replicates = 200L, axes = TRUE,
                      ...) {
  check_no_dots(...)
  object <- inference_fit(object)
  check_covariance_size(length(object$coefficients))
  errors <- with_axes(subspace_errors(object, type, replicates), object, axes)
  note_missing_axes(errors, object, axes)
  loadings <- error_loadings(object, errors) * weight_units(object)
  covariance <- if (is.null(errors$root)) {
    kronecker(errors$factor, cross_product(t(loadings)))
  } else {
    map <- kronecker(diag(object$d), t(loadings))
    half <- cross_product(map, product(cross_product(errors$root), map))
    (half + t(half)) / 2
  }
  if (!is.null(errors$axes)) {
    turns <- turn_covariance(errors$axes, object$coefficients)
    covariance <- covariance + (turns + t(turns)) / 2
  }
  dimnames(covariance) <- rep(list(coefficient_names(object)), 2L)
  covariance
}

#' @rdname vcov.ngca
#' @export
confint.ngca <- function(object, parm, level = 0.95, type = "auto",
                         replicates = 200L, axes = TRUE, what = "coefficients",
                         ...) {
  check_no_dots(...)
  object <- inference_fit(object)
  tails <- (1 + c(-1, 1) * check_level(level)) / 2
  what <- check_choice(what, c("coefficients", "loadings"))
  names <- coefficient_names(object)
  wanted <- if (missing(parm)) seq_along(names) else match_parm(parm, object)
  errors <- with_axes(subspace_errors(object, type, replicates), object, axes)
  spread <- if (what == "loadings") {
    if (is.null(errors$axes) && object$d > 0L) {
      abort(if (axes) no_axes_note else "Loadings' errors need `axes = TRUE`.")
    }
    loading_errors(object, errors)
  } else {
    note_missing_axes(errors, object, axes)
    standard_errors(object, errors)
  }
  df <- min(errors$df, errors$axes$df)
  limits <- c(object[[what]]) + outer(c(spread), stats::qt(tails, df))
  percent <- format(100 * tails, trim = TRUE, scientific = FALSE, digits = 3L)
  dimnames(limits) <- list(names, paste(percent, "%"))
  limits[wanted, , drop = FALSE]
}

# Adds the `axes`' errors, if they are wanted and the fit has them.
with_axes <- function(errors, fit, axes) {
  if (check_flag(axes) && !is.null(fit$axes_errors)) {
    errors$axes <- c(turn_moments(fit, errors$factor), fit$axes_errors["df"])
  }
  errors
}

note_missing_axes <- function(errors, fit, axes) {
  if (axes && is.null(errors$axes) && fit$d > 0L) message(no_axes_note)
}

check_level <- function(level) {
  if (!is_number(level) || level <= 0 || level >= 1) {
    abort("`level` must be a number between 0 and 1.")
  }
  level
}

variable_labels <- function(fit) {
  labels <- names(fit$center)
  if (is.null(labels)) as.character(seq_along(fit$center)) else labels
}

coefficient_names <- function(fit) {
  components <- rep(colnames(fit$coefficients), each = length(fit$center))
  paste(components, variable_labels(fit), sep = ":", recycle0 = TRUE)
}

match_parm <- function(parm, fit) {
  names <- coefficient_names(fit)
  if (is.numeric(parm) && isTRUE(all(parm < 0))) {
    return(seq_along(names)[parm])
  }
  variables <- rep(variable_labels(fit), fit$d)
  found <- lapply(parm, function(one) {
    if (is.numeric(one)) {
      return(which(seq_along(names) == one))
    }
    which(names == one | variables == one)
  })
  if (any(lengths(found) == 0L)) {
    abort(
      "`parm` has no match among the coefficients: ",
      toString(parm[lengths(found) == 0L]), "."
    )
  }
  unlist(found)
}

covariance_types <- c("auto", "model", "sandwich", "bootstrap")
rest_level <- 0.02

# The covariance of vec(B), for the tilt B between the fit and the truth. It is
# the cross-product of `root`, or if that is NULL `factor` (x) I. `rest_p` is NA
# unless checked. Without `may_resample`, the choice of the bootstrap gives only
# the `type`.
subspace_errors <- function(fit, type, replicates, may_resample = TRUE) {
  type <- check_choice(type, covariance_types)
  replicates <- check_count(replicates, min = 20L)
  if (is_certain(fit)) {
    zero <- diag(0, fit$d)
    return(list(type = "model", factor = zero, rest_p = NA_real_, df = Inf))
  }
  rest_p <- NA_real_
  if (type == "auto" && !is.null(fit$design)) {
    type <- if (needs_bootstrap(fit)) "bootstrap" else "sandwich"
  } else if (type == "auto" && has_theory(fit)) {
    rest_p <- rest_p_value(fit)
    robust <- if (has_sandwich(fit)) "sandwich" else "bootstrap"
    type <- if (rest_p < rest_level) robust else "model"
  }
  errors <- switch(type,
    model = list(type = type, factor = model_covariance(fit)),
    sandwich = if (is.null(fit$design$sums)) {
      root_errors(type, sandwich_root(fit), fit$d)
    } else {
      design_errors(fit)
    },
    if (may_resample) bootstrap_errors(fit, replicates) else list(type = type)
  )
  errors$df <- min(errors$df, Inf)
  c(errors, list(rest_p = rest_p))
}

# Beyond this size, a sandwich is summed up by its Kronecker shape.
most_full_equations <- 1000L

# For regions, the same with the `full` covariance. A large sandwich has instead
# the q by q `across`, of trace q, for which it is about `factor` (x) `across`.
tilt_errors <- function(fit, type, replicates) {
  errors <- subspace_errors(fit, type, replicates)
  root <- errors$root
  if (errors$type == "sandwich" && ncol(root) > most_full_equations) {
    white <- product(
      matrix(root, ncol = fit$d), positive_power(errors$factor, -0.5)
    )
    across <- Reduce(`+`, lapply(seq_len(fit$d), function(k) {
      cross_product(matrix(white[, k], nrow(root)))
    }))
    errors$across <- across / mean(diag(across))
  } else if (!is.null(root)) {
    check_covariance_size(ncol(root))
    errors$full <- cross_product(root)
  }
  errors
}

# The tilt of a rough estimate itself makes the rest depend on the scores, so
# what fails is checked again once efficient steps have removed that tilt.
rest_p_value <- function(fit) {
  p_at <- function(basis) overall_p(rest_checks(fit$sample, basis))
  p <- p_at(fit$basis)
  if (p < rest_level && fit$method != default_method) {
    p <- p_at(refit_rows(fit, fit$sample, fit$basis, default = TRUE)$basis)
  }
  p
}

bootstrap_errors <- function(fit, replicates) {
  tilts <- bootstrap_tilts(fit, replicates)
  root <- tilts / sqrt(nrow(tilts))
  c(root_errors("bootstrap", root, fit$d), list(tilts = tilts))
}

bootstrap_moments <- function(tilts, d) {
  root <- tilts / sqrt(nrow(tilts))
  c(root_errors("bootstrap", root, d), list(full = cross_product(root)))
}

# `factor` is then the mean over the Gaussian directions.
root_errors <- function(type, root, d) {
  factor <- cross_product(matrix(root, ncol = d)) * d / ncol(root)
  list(type = type, root = root, factor = factor)
}

# The size of each variable's weights. Errors are worked out in these units, as
# their squares can leave the range of a double.
weight_units <- function(fit) row_lengths(fit$whitener) + .Machine$double.xmin

rest_loadings <- function(fit) {
  product(fit$whitener / weight_units(fit), complement(fit$basis))
}

# The coefficients' error is the true rest's loadings times B. The estimated
# loadings hold the error itself, which is taken out of their lengths; but the
# true ones keep at least the chance correlation of the signal with the rest.
error_loadings <- function(fit, errors) {
  loadings <- rest_loadings(fit)
  q <- ncol(loadings)
  weights <- fit$coefficients / weight_units(fit)
  size <- rowSums(loadings^2)
  excess <- q * rowSums((weights %*% errors$factor) * weights)
  # That correction is of first order. Left whole, a very uncertain axis would
  # make the intervals narrower.
  excess <- excess * min(1, 0.25 / (q * max(diag(errors$factor), 0)))
  least <- q * rowSums(weights^2) / fit$size
  loadings * ifelse(size > 0, sqrt(pmax(size - excess, least) / size), 0)
}

# The covariance of each variable's d coefficients, as a p by d by d array.
variable_covariances <- function(errors, loadings) {
  if (is.null(errors$root)) {
    return(outer(rowSums(loadings^2), errors$factor))
  }
  .Call(C_loading_blocks, errors$root, loadings)
}

# The variance of each entry of `loadings` times the tilt.
tilt_variances <- function(errors, loadings) {
  d <- ncol(errors$factor)
  if (is.null(errors$root)) {
    return(outer(rowSums(loadings^2), diag(errors$factor)))
  }
  blocks <- matrix(variable_covariances(errors, loadings), ncol = d^2)
  blocks[, seq(1L, d^2, by = d + 1L), drop = FALSE]
}

standard_errors <- function(fit, errors) {
  units <- weight_units(fit)
  variances <- tilt_variances(errors, error_loadings(fit, errors))
  if (!is.null(errors$axes)) {
    variances <- variances +
      product((fit$coefficients / units)^2, errors$axes$variance)
  }
  replace(fit$coefficients, TRUE, sqrt(pmax(variances, 0)) * units)
}

# The loadings A move by -A E', and by the rest's loadings times its correlation
# with the components, which is the tilt's plus that of chance.
loading_errors <- function(fit, errors) {
  if (fit$d == 0L) {
    return(fit$loadings)
  }
  units <- variable_sd(fit) + .Machine$double.xmin
  rest <- product(t(fit$inverse_whitener) / units, complement(fit$basis))
  chance <- rep_len(fit$axes_errors$correlation, fit$d)
  variances <- tilt_variances(errors, rest) + outer(rowSums(rest^2), chance) +
    product((fit$loadings / units)^2, t(errors$axes$variance))
  replace(fit$loadings, TRUE, sqrt(variances) * units)
}
