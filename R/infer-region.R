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
#' [ngca_acov()]; an \eqn{F} quantile allows for the noise in \eqn{D}.
#' With the sandwich covariance, the region takes its shape from
#' a Kronecker approximation to that, and its size from the matching scaled
#' chi-squared. For methods `"efficient"` and `"chf"`.} \item{`"bootstrap"`}{The
#' same shape from refits on resampled rows, and a size that holds `level` of
#' them; see [vcov.ngca()]. For any method.} \item{`"auto"`}{`"exact"` if the
#' fit holds its rows, has at most 10,000 of them and 250,000 cells, and the
#' rest is not clearly at odds with the model (at the 0.5% level). Otherwise
#' `"wald"`, or `"bootstrap"` for the other methods, joined with any rivals.} }
#' A series, subjects or weights get one of the last two
#' types; see [ngca-design]. All types take `d` as given. The last two also
#' assume finite fourth moments and a search that found the signal.
#'
#' The largest angle is between the estimate and a subspace in the region, in
#' whitened coordinates: its cosine is the least canonical correlation of the
#' two sets of scores. For an exact region it is found along a few rays, and so
#' is approximate; `in_region()` runs the test itself. In few rows the test
#' has little power against a subspace that has lost a clear signal. So when
#' `"auto"` gives an exact region, it also leaves out subspaces with less than
#' about a third of the evidence that the fit has beyond noise.
#'
#' @section Rivals:
#' If `d` was given and the rest is not Gaussian, the fit is one peak of the
#' evidence among several, and a slightly different sample may choose another.
#' A rival is a peak more than 26 degrees from the fit that the search reaches
#' without a twelfth of the rows, or one that trades a component for a direction
#' of the rest and ties with the fit. Printing a fit or its summary mentions
#' them, and [summary.ngca()]'s tests allow for them.
#'
#' A subspace ties with a peak if it keeps a third of the peak's negentropy, and
#' its evidence falls short by at most
#' \deqn{z s + w \chi^2 / 2.}
#' Here \eqn{s} is the standard error of the shortfall, from the rows' log
#' likelihood ratios. \eqn{z} is the two-sided normal quantile and \eqn{\chi^2}
#' the quantile on \eqn{d q} degrees of freedom, at `level`. \eqn{w} is the
#' ratio of the fit's variance to the model's, kept between 1 and 4.
#'
#' The default region is then a union. Besides the ellipsoid, it holds every
#' subspace that has the fit's evidence, or ties with the strongest peak, or
#' with a peak within 45 degrees. It errs on the wide side, and its largest
#' angle is a lower bound. Name a `type` or a `covariance` to get the ellipsoid
#' alone.
#'
#' Rivals are judged by the default method's evidence, on the fit's subsample of
#' up to 4,000 rows, with no random numbers. At most four are listed, and fewer
#' searches are made in larger data, so the list can be incomplete;
#' [ngca_stability()] is the thorough check. With over 16,000 rows, the
#' ellipsoid alone decides within 26 degrees of the fit. None are sought past
#' 200 variables, or if the subsample lacks the few rows that make a component.
#' A source too weak for the rest to look non-Gaussian is not seen as a rival.
#' The evidence does not rank a series' slow directions as the fit does, so
#' there the union can be much too wide, or miss a refit.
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
#'   `level` and largest `angle` in radians (`NA` if it is empty). Where they
#'   were sought, `rivals` lists the rivals' coefficients.
#'   `in_region()`: `TRUE` or `FALSE`.
#' @references
#' Bean, D. (2014). *Non-Gaussian Component Analysis*. PhD thesis, University
#' of California, Berkeley. Section 2.3.
#' @seealso [plot.ngca_region()], [ngca_stability()]
#' @examples
#' sim <- ngca_sim("clusters", n = 500, p = 5)
#' region <- ngca_region(ngca(sim$x, d = 2))
#' region
#' in_region(region, sim$basis)
#' in_region(region, prcomp(sim$x)$rotation[, 1:2])
#'
#' # Two equal sources, and room for one.
#' x <- cbind(a = rexp(500), b = rexp(500), c = rnorm(500))
#' ngca_region(ngca(x, d = 1))
#' @export
ngca_region <- function(fit, level = 0.95, type = "auto", covariance = "auto",
                        replicates = 200L) {
  fit <- inference_fit(fit)
  level <- check_level(level)
  type <- check_choice(type, c("auto", "exact", "wald", "bootstrap"))
  covariance <- check_choice(covariance, setdiff(covariance_types, "bootstrap"))
  default <- type == "auto" && covariance == "auto"
  if (type == "auto") type <- if (default) default_region_type(fit) else "wald"
  parts <- if (is_certain(fit)) {
    list(centre = fit$basis, angle = 0)
  } else if (type == "exact") {
    exact_region(fit, level, tenable = default)
  } else {
    if (type == "wald") model_covariance(fit) # Refuses a method without theory.
    errors <- if (type == "wald") covariance else type
    errors <- tilt_errors(fit, errors, replicates)
    ellipsoid <- ellipsoid_region(fit, errors, level)
    if (default) with_rivals(ellipsoid, fit, errors, level) else ellipsoid
  }
  fit[c("data", "call", "terms", "sampling")] <- NULL
  structure(
    c(list(type = type, level = level, fit = fit), parts),
    class = "ngca_region"
  )
}

most_exact_rows <- 10000L

# With more cells, the search of the rest takes longer than the fit.
most_exact_cells <- 2.5e5

default_region_type <- function(fit) {
  exact <- all(
    is.null(fit$design), holds_all_rows(fit), fit$n_distinct <= most_exact_rows,
    as.double(fit$n_distinct) * fit$rank <= most_exact_cells,
    fit$n_distinct - sum(fit$adjustment$rank) >= exact_rows_needed(fit$basis)
  )
  if (exact && (is_certain(fit) || model_is_tenable(fit))) {
    return("exact")
  }
  if (needs_bootstrap(fit) && !is_certain(fit)) "bootstrap" else "wald"
}

holds_all_rows <- function(fit) !is.null(fit[["data"]]) || sample_is_whole(fit)

# A poor fit leaves signal in its rest even when the model holds, so a better
# subspace gets a second chance, unless it would be the same one.
model_is_tenable <- function(fit) {
  y <- all_rows(fit)
  passes <- function(basis) is_gaussian_rest(y, basis, fit$control$threads)
  same <- fit$method == default_method && !fit$moments_known &&
    is.null(fit$call$start)
  passes(fit$basis) || !same && passes(refit_rows(fit, y, default = TRUE)$basis)
}

# The level at which the default region gives up a Gaussian rest.
tenable_level <- 0.005

# The quick checks share the level with the `search`, and can spare it.
is_gaussian_rest <- function(y, basis, threads, search = TRUE) {
  checks <- rest_checks(y, basis)
  passes <- function(missed) overall_p(c(checks, missed)) > tenable_level
  passes(0) &&
    (!search || passes(missed_signal(product(y, complement(basis)), threads)))
}

# Adds the `contest` that decides on subspaces outside the ellipsoid, and the
# coefficients of the `rivals`.
with_rivals <- function(region, fit, errors, level) {
  contest <- find_rivals(fit, level)
  if (is.null(contest)) {
    return(region)
  }
  contest$widening <- min(error_widening(fit, errors), most_widening)
  region$angle <- max(region$angle, rival_angles(contest))
  rivals <- lapply(rivals_of(contest), function(rival) {
    `dimnames<-`(fit$whitener %*% rival$basis, dimnames(fit$coefficients))
  })
  c(region, list(contest = contest, rivals = rivals))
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
  if (errors$type != "bootstrap") {
    shape$within <- shape$within * scale_allowance(fit, level)
  }
  widest <- sqrt(norm(shape$across, "2") * norm(shape$within, "2"))
  c(shape, list(
    centre = fit$basis, angle = min(widest, pi / 2), covariance = errors$type
  ))
}

# The covariance as `within` (x) `across`, roughly. With few rows behind it,
# `across` is drawn towards the identity.
kronecker_shape <- function(errors, rows) {
  d <- ncol(errors$factor)
  across <- errors$across
  if (is.null(across)) {
    q <- nrow(errors$full) / d
    blocks <- aperm(array(errors$full, c(q, d, q, d)), c(1L, 3L, 2L, 4L))
    across <- matrix(blocks, q^2) %*% c(positive_power(errors$factor, -1)) / d
  }
  q <- sqrt(length(across))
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
  size <- nrow(shape$across) * nrow(shape$within)
  # Without the whole, the covariance is taken to have its Kronecker form.
  if (is.null(errors$full)) {
    total <- nrow(shape$within) * sum(diag(solve(shape$across, errors$across)))
    df <- size
  } else {
    weights <- product(shape_precision(shape), errors$full)
    total <- sum(diag(weights))
    df <- total^2 / sum(weights * t(weights))
    # Noise in the covariance adds to that sum of squares.
    df <- min(1 / max(1 / df - 1 / errors$df, 0), size)
  }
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
    ellipsoid_size(t(tilts[fold, , drop = FALSE]), shape)
  }))
  shape <- kronecker_shape(errors, nrow(tilts))
  shape$within <- shape$within * stats::quantile(sizes, level, FALSE, FALSE, 6L)
  shape
}

# For a tilt, or for several as columns of vec(B).
ellipsoid_size <- function(tilts, shape) {
  tilts <- matrix(tilts, nrow(shape$across) * nrow(shape$within))
  .Call(C_ellipsoid_sizes, tilts, shape$across, shape$within)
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
  is_estimate <- largest_angle(fit$basis, basis) < 1e-7
  (is_estimate && !is.na(region$angle)) || region_holds(region, basis)
}

region_holds <- function(region, basis) {
  if (region$type == "exact") {
    control <- region$fit$control
    return(
      has_evidence(region$rows, basis, region$least_evidence, control) &&
        exact_accepts(region$rows, basis, region$level, control$threads)
    )
  }
  ellipsoid_size(tilt_between(region$centre, basis), region) <= 1 ||
    !is.null(region$contest) && contest_holds(region$contest, basis)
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
    if (!is.null(x$contest)) {
      paste(
        "The rest is not Gaussian, so the region also holds any subspace whose",
        "evidence is not clearly less than the estimate's."
      )
    },
    describe_rivals(x$contest),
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
    if (!is.null(region$contest) && region$angle < pi / 2) "at least ",
    signif(region$angle * 180 / pi, 3L), " degrees",
    if (region$angle > 1.5 && length(region$rivals) == 0L) {
      "; the data do not determine the subspace"
    }
  )
}
