#' Covariance and confidence intervals of the coefficients
#'
#' `vcov()` is the covariance of `as.vector(coef(object))`, and `confint()`
#' gives an interval for each entry.
#'
#' @section What an interval is for:
#' The data determine a subspace, not a basis of it. An interval is for an entry
#' of the estimated basis *after its projection on the true subspace*, in the
#' inner product of the sample covariance \eqn{S}. It says how far the
#' coefficients must move to be free of Gaussian noise. It does not cover the
#' choice of axes inside the subspace, the choice of `d`, or a search that
#' missed the signal. So the covariance is singular, and it is zero when
#' nothing is discarded.
#'
#' @section Types:
#' \describe{
#'   \item{`"model"`}{\eqn{(D / n) \otimes (S^{-1} - W W^T)}, for coefficients
#'     \eqn{W} and the \eqn{D} of [ngca_acov()]. It assumes that the discarded
#'     part is Gaussian and independent of the signal. For `"efficient"`,
#'     \eqn{D} comes from leave-one-out projections, which allow for a score
#'     fitted to the same rows. It is widened, by a rule calibrated in
#'     simulations, where few rows carry the score (as at a sharp edge) or a
#'     component barely stands out from noise.}
#'   \item{`"sandwich"`}{\eqn{J^{-1} \Psi J^{-T} / n}, from the Jacobian \eqn{J}
#'     of the estimating equations and the covariance \eqn{\Psi} of each row's
#'     influence on them, with the same allowance. It stays valid when the rest
#'     is not Gaussian or `d` is too small; the true subspace is then the one
#'     that the method tends to. It uses at most 4,000 rows, and needs
#'     \eqn{d (p - d)} to be at most 1,000 (200 for `"chf"`).}
#'   \item{`"bootstrap"`}{Refits on resampled rows, for any method, under the
#'     same weak assumptions. It errs on the wide side for weak or sharp-edged
#'     signals. It needs all the rows, follows [set.seed()], runs on the current
#'     `future::plan()` with the same result on any plan, and reports through
#'     `progressr`.}
#'   \item{`"auto"`}{`"model"`, unless the quick checks of
#'     [ngca_gaussian_test()] reject it at the 2% level, and then `"sandwich"`.
#'     Neither uses random numbers. Methods other than `"efficient"` and `"chf"`
#'     get `"bootstrap"`.}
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
#' confint(fit, "x1", type = "bootstrap", replicates = 50)
#' @export
vcov.ngca <- function(object, type = "auto", replicates = 200L, ...) {
  check_no_dots(...)
  object <- inference_fit(object)
  check_covariance_size(length(object$coefficients))
  errors <- tilt_errors(object, type, replicates)
  loadings <- error_loadings(object, errors) * weight_units(object)
  covariance <- if (is.null(errors$full)) {
    kronecker(errors$factor, cross_product(t(loadings)))
  } else {
    map <- kronecker(diag(object$d), loadings)
    half <- product(product(map, errors$full), t(map))
    (half + t(half)) / 2
  }
  dimnames(covariance) <- rep(list(coefficient_names(object)), 2L)
  covariance
}

#' @rdname vcov.ngca
#' @export
confint.ngca <- function(object, parm, level = 0.95, type = "auto",
                         replicates = 200L, ...) {
  check_no_dots(...)
  object <- inference_fit(object)
  tails <- (1 + c(-1, 1) * check_level(level)) / 2
  names <- coefficient_names(object)
  wanted <- if (missing(parm)) seq_along(names) else match_parm(parm, object)
  errors <- tilt_errors(object, type, replicates)
  limits <- c(object$coefficients) +
    outer(c(standard_errors(object, errors)), stats::qt(tails, errors$df))
  percent <- format(100 * tails, trim = TRUE, scientific = FALSE, digits = 3L)
  dimnames(limits) <- list(names, paste(percent, "%"))
  limits[wanted, , drop = FALSE]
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
# `full`, or if that is NULL `factor` (x) I. `rest_p` is NA unless checked.
tilt_errors <- function(fit, type, replicates) {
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
    doubtful <- rest_p < rest_level && has_sandwich(fit)
    type <- if (doubtful) "sandwich" else "model"
  }
  errors <- switch(type,
    model = list(type = type, factor = model_covariance(fit)),
    sandwich = if (is.null(fit$design$sums)) {
      full_errors(type, sandwich_covariance(fit), fit$d)
    } else {
      design_errors(fit)
    },
    bootstrap_errors(fit, replicates)
  )
  errors$df <- min(errors$df, Inf)
  c(errors, list(rest_p = rest_p))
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
  check_covariance_size(fit$d * (fit$rank - fit$d))
  tilts <- bootstrap_tilts(fit, replicates)
  c(bootstrap_moments(tilts, fit$d), list(tilts = tilts))
}

bootstrap_moments <- function(tilts, d) {
  full_errors("bootstrap", cross_product(tilts) / nrow(tilts), d)
}

# `factor` is then the mean over the Gaussian directions.
full_errors <- function(type, full, d) {
  q <- nrow(full) / d
  factor <- apply(array(full, c(q, d, q, d)), c(2L, 4L), function(block) {
    sum(diag(block)) / q
  })
  list(type = type, full = full, factor = factor)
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
  if (is.null(errors$full)) {
    return(outer(rowSums(loadings^2), errors$factor))
  }
  d <- ncol(errors$factor)
  q <- ncol(loadings)
  apply(array(errors$full, c(q, d, q, d)), c(2L, 4L), function(block) {
    rowSums(product(loadings, block) * loadings)
  })
}

standard_errors <- function(fit, errors) {
  blocks <- variable_covariances(errors, error_loadings(fit, errors))
  result <- fit$coefficients
  for (k in seq_len(fit$d)) result[, k] <- sqrt(pmax(blocks[, k, k], 0))
  result * weight_units(fit)
}
