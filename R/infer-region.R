#' A confidence region for the subspace
#'
#' `ngca_region()` gives the set of subspaces that the data allow, and
#' `in_region()` says whether a given one is among them.
#'
#' A subspace is described by its tilt \eqn{B} from the estimate: the \eqn{q} by
#' \eqn{d} Grassmann logarithm in whitened coordinates, whose singular values
#' are the principal angles. \describe{ \item{`"exact"`}{The subspaces that
#' [ngca_test()] accepts, and the fit. It keeps its level at any \eqn{n}, for
#' any signal and whether or not the search succeeded. It does not depend on the
#' fit's method, so a rough estimate can lie apart from the rest of it. It needs
#' all the rows. It assumes a Gaussian rest, and is empty if the data reject
#' that.} \item{`"wald"`}{\eqn{n \, \mathrm{tr}(B D^{-1} B^T)} is at most a
#' quantile of chi-squared on \eqn{d q} degrees of freedom, with the \eqn{D} of
#' [ngca_acov()]. With the sandwich covariance, the region takes its shape from
#' a Kronecker approximation to that, and its size from the matching scaled
#' chi-squared. For methods `"efficient"` and `"chf"`.} \item{`"bootstrap"`}{The
#' same shape from refits on resampled rows, and a size that holds `level` of
#' them; see [vcov.ngca()]. For any method.} \item{`"auto"`}{`"exact"` if the
#' fit holds its rows, has at most 10,000, and the rest is not clearly at odds
#' with the model (at the 0.5% level). Otherwise `"wald"`, or `"bootstrap"` for
#' the other methods.} } A series, subjects or weights get one of the last two
#' types; see [ngca-design]. All types take `d` as given. The last two also
#' assume finite fourth moments and a search that found the signal.
#'
#' The largest angle is between the estimate and a subspace in the region, in
#' whitened coordinates: its cosine is the least canonical correlation of the
#' two sets of scores. For an exact region it is found along a few rays, and so
#' is approximate; `in_region()` runs the test itself.
#'
#' @param fit A fit from [ngca()].
#' @param level The confidence level.
#' @param type The kind of region; see below.
#' @param covariance For a Wald region: `"auto"`, `"model"` or `"sandwich"`, as
#'   in [vcov.ngca()].
#' @param replicates The number of bootstrap refits.
#' @param region,x A region.
#' @param basis A matrix with a row for each variable, a vector, or a fit. A
#'   subspace of another dimension is not in the region.
#' @param ... Not used.
#' @return `ngca_region()`: a list of class `ngca_region`, with its `type`,
#'   `level` and largest `angle` in radians (`NA` if it is empty).
#'   `in_region()`: `TRUE` or `FALSE`.
#' @references
#' Bean, D. (2014). *Non-Gaussian Component Analysis*. PhD thesis, University
#' of California, Berkeley. Section 2.3.
#' @seealso [plot.ngca_region()]
#' @examples
#' sim <- ngca_sim("clusters", n = 500, p = 5)
#' region <- ngca_region(ngca(sim$x, d = 2))
#' region
#' in_region(region, sim$basis)
#' in_region(region, prcomp(sim$x)$rotation[, 1:2])
#' @export
ngca_region <- function(fit, level = 0.95, type = "auto", covariance = "auto",
                        replicates = 200L) {
  fit <- inference_fit(fit)
  level <- check_level(level)
  type <- check_choice(type, c("auto", "exact", "wald", "bootstrap"))
  covariance <- check_choice(covariance, setdiff(covariance_types, "bootstrap"))
  if (type == "auto") {
    type <- if (covariance == "auto") default_region_type(fit) else "wald"
  }
  parts <- if (is_certain(fit)) {
    list(centre = fit$basis, angle = 0)
  } else if (type == "exact") {
    exact_region(fit, level)
  } else if (type == "bootstrap") {
    ellipsoid_region(fit, tilt_errors(fit, type, replicates), level)
  } else {
    model_covariance(fit) # Refuses a method that has no theory.
    ellipsoid_region(fit, tilt_errors(fit, covariance, replicates), level)
  }
  fit[c("data", "call", "terms", "sampling")] <- NULL
  structure(
    c(list(type = type, level = level, fit = fit), parts),
    class = "ngca_region"
  )
}

most_exact_rows <- 10000L

default_region_type <- function(fit) {
  exact <- all(
    is.null(fit$design), holds_all_rows(fit), fit$n_distinct <= most_exact_rows,
    fit$n_distinct - sum(fit$adjustment$rank) >= exact_rows_needed(fit$basis)
  )
  if (exact && (is_certain(fit) || model_is_tenable(fit))) {
    return("exact")
  }
  if (needs_bootstrap(fit) && !is_certain(fit)) "bootstrap" else "wald"
}

holds_all_rows <- function(fit) !is.null(fit[["data"]]) || sample_is_whole(fit)

# A poor fit leaves signal in its rest even when the model holds, so a better
# subspace gets a second chance.
model_is_tenable <- function(fit) {
  y <- all_rows(fit)
  passes <- function(basis) {
    overall_p(-departures(y, basis, fit$control$threads)) > 0.005
  }
  passes(fit$basis) || passes(refit_rows(fit, y, default = TRUE)$basis)
}

# A region's ellipsoid is the tilts B from its `centre` for which
# tr(across^-1 B within^-1 B') is at most 1.
ellipsoid_region <- function(fit, errors, level) {
  q <- fit$rank - fit$d
  shape <- switch(errors$type,
    model = list(
      across = diag(q),
      within = errors$factor * stats::qchisq(level, q * fit$d)
    ),
    sandwich = sandwich_shape(errors, level, min(nrow(fit$sample), errors$df)),
    bootstrap = bootstrap_shape(errors, level)
  )
  widest <- sqrt(norm(shape$across, "2") * norm(shape$within, "2"))
  c(shape, list(
    centre = fit$basis, angle = min(widest, pi / 2), covariance = errors$type
  ))
}

# The covariance as `within` (x) `across`, roughly. With few rows behind it,
# `across` is drawn towards the identity.
kronecker_shape <- function(errors, rows) {
  d <- ncol(errors$factor)
  q <- nrow(errors$full) / d
  blocks <- aperm(array(errors$full, c(q, d, q, d)), c(1L, 3L, 2L, 4L))
  across <- matrix(blocks, q^2) %*% c(positive_power(errors$factor, -1)) / d
  trust <- rows / (rows + 20 * q)
  list(
    across = trust * matrix(across, q) + diag(1 - trust, q),
    within = errors$factor
  )
}

shape_precision <- function(shape) {
  kronecker(positive_power(shape$within, -1), positive_power(shape$across, -1))
}

# Satterthwaite's scaled chi-squared.
sandwich_shape <- function(errors, level, rows) {
  shape <- kronecker_shape(errors, rows)
  weights <- product(shape_precision(shape), errors$full)
  total <- sum(diag(weights))
  df <- total^2 / sum(weights * t(weights))
  # Noise in the covariance adds to that sum of squares.
  df <- min(1 / max(1 / df - 1 / errors$df, 0), nrow(weights))
  shape$within <- shape$within * total *
    stats::qf(level, df, errors$df * df)
  shape
}

# Each replicate is measured by a shape that it had no part in, as the truth is.
bootstrap_shape <- function(errors, level) {
  tilts <- errors$tilts
  d <- ncol(errors$factor)
  folds <- split(seq_len(nrow(tilts)), seq_len(nrow(tilts)) %% 10L)
  sizes <- unlist(lapply(folds, function(fold) {
    others <- tilts[-fold, , drop = FALSE]
    shape <- kronecker_shape(bootstrap_moments(others, d), nrow(others))
    apply(tilts[fold, , drop = FALSE], 1L, ellipsoid_size, shape)
  }))
  shape <- kronecker_shape(errors, nrow(tilts))
  shape$within <- shape$within * stats::quantile(sizes, level, FALSE, FALSE, 6L)
  shape
}

ellipsoid_size <- function(tilt, shape) {
  tilt <- matrix(tilt, nrow(shape$across))
  sum(solve(shape$across, tilt) * (tilt %*% positive_power(shape$within, -1)))
}

#' @rdname ngca_region
#' @export
in_region <- function(region, basis) {
  if (!inherits(region, "ngca_region")) {
    abort("`region` must be a result of ngca_region().")
  }
  fit <- current_fit(region$fit)
  basis <- whiten_basis(basis, fit)
  if (ncol(basis) != fit$d) {
    inform(
      "The region holds subspaces of dimension ", fit$d, ", and `basis` has ",
      counted(ncol(basis), "column"), "."
    )
    return(FALSE)
  }
  is_estimate <- max(0, principal_angles(fit$basis, basis)) < 1e-7
  (is_estimate && !is.na(region$angle)) || region_holds(region, basis)
}

region_holds <- function(region, basis) {
  if (region$type == "exact") {
    return(exact_accepts(
      region$rows, basis, region$level, region$fit$control$threads
    ))
  }
  ellipsoid_size(tilt_between(region$centre, basis), region) <= 1
}

#' @rdname ngca_region
#' @export
print.ngca_region <- function(x, ...) {
  fit <- x$fit
  kind <- c(exact = "Exact", wald = "Wald", bootstrap = "Bootstrap")[[x$type]]
  writeLines(strwrap(exdent = 2L, c(
    paste0(
      kind, " ", format(100 * x$level), "% confidence region for a subspace ",
      "of dimension ", fit$d, " in ", fit$rank,
      if (identical(x$covariance, "sandwich")) {
        ", by the sandwich covariance, which does not assume a Gaussian rest"
      }
    ),
    describe_angle(x),
    if (isFALSE(x$accepts_estimate)) {
      "The exact test is sharper than this estimate, and would reject it."
    }
  )))
  invisible(x)
}

describe_angle <- function(region) {
  if (is.na(region$angle)) {
    return(paste(
      "The region is empty: no subspace was found that leaves a Gaussian rest.",
      "Raise d, or use a Wald or bootstrap region."
    ))
  }
  paste0(
    "Largest angle to the estimate: ", if (!is.null(region$rows)) "about ",
    signif(region$angle * 180 / pi, 3L), " degrees",
    if (region$angle > 1.5) "; the data do not determine the subspace"
  )
}
