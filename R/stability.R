#' How often resamples find each component or group again
#'
#' Resamples the data, fits each resample from scratch, and matches what it
#' finds to the fit's components or groups. Unlike a standard error, this also
#' shows a component that owes its place to the luck of the search, to a near
#' tie, or to a few rows.
#'
#' A component's similarity is the absolute correlation, over the original rows,
#' of its scores with those of its match. A group's is the Jaccard index over
#' the rows drawn: the rows in both it and its match, as a share of those in
#' either. Matches are one to one, closest first. A component counts as found
#' from 0.9, and a group from 0.75.
#'
#' Components that depend on each other, such as the two of a ring, can have a
#' stable plane and no stable axes. They then have a low `similarity` and a high
#' `in_subspace`.
#'
#' Refits keep the fit's method, settings and `d` or `k`. For [ngca()] the
#' resamples draw the fit's units of sampling: rows with their copies, subjects,
#' or blocks of a series (see [ngca-design]). For [ngca_clusters()] they draw
#' rows. The result follows [set.seed()], and is the same on any
#' `future::plan()`. Progress is reported through `progressr`.
#'
#' @param fit A result of [ngca()] or [ngca_clusters()] that holds its rows.
#'   Sparse fits are refused.
#' @param replicates The number of resamples. Each takes about as long as the
#'   fit.
#' @param x A result of `ngca_stability()`.
#' @param digits The decimal places to print.
#' @param ... For `plot()`, passed to [graphics::title()].
#' @return A list of class `ngca_stability`:
#' \describe{
#'   \item{`table`}{A row for each component or group: the share of resamples
#'     that `found` it, and its median `similarity` and the `lowest` tenth's
#'     limit. Components also have `in_subspace`, their median multiple
#'     correlation with all the components of a refit.}
#'   \item{`similarities`}{A matrix with a row for each resample.}
#'   \item{`threshold`}{The similarity that counts as found.}
#' }
#' @seealso [ngca_region()] for the subspace as a whole.
#' @examples
#' set.seed(1)
#' stability <- ngca_stability(ngca(iris[1:4], d = 2), replicates = 20)
#' stability
#' plot(stability)
#'
#' ngca_stability(ngca_clusters(faithful, k = 2), replicates = 10)
#' @export
ngca_stability <- function(fit, replicates = 50L) {
  if (!inherits(fit, c("ngca", "ngca_clusters"))) {
    abort("`fit` must be a result of ngca() or ngca_clusters().")
  }
  replicates <- check_count(replicates, min = 2L)
  if (inherits(fit, "ngca")) {
    component_stability(inference_fit(fit), replicates)
  } else {
    group_stability(current_fit(fit), replicates)
  }
}

# The search takes directions this close for the same one. Two equal groups
# reach the second when they share six rows in seven.
found_from <- c(component = 0.9, group = 0.75)

new_stability <- function(similarities, names, what) {
  colnames(similarities) <- names
  threshold <- found_from[[what]]
  levels <- apply(similarities, 2L, stats::quantile, c(0.5, 0.1), names = FALSE)
  table <- data.frame(
    found = colMeans(similarities >= threshold), similarity = levels[1L, ],
    lowest = levels[2L, ], row.names = names
  )
  structure(class = "ngca_stability", list(
    table = table, similarities = similarities, threshold = threshold,
    what = what
  ))
}

# For each row of `similarity`, its entry in a one-to-one match, closest first.
matched_similarities <- function(similarity) {
  matched <- numeric(nrow(similarity))
  for (pair in seq_len(min(dim(similarity)))) {
    at <- arrayInd(which.max(similarity), dim(similarity))
    matched[[at[[1L]]]] <- similarity[at]
    similarity[at[[1L]], ] <- similarity[, at[[2L]]] <- -1
  }
  matched
}

component_stability <- function(fit, replicates) {
  if (fit$d == 0L) abort("The fit has no components.")
  y <- all_rows(fit)
  runs <- run_replicates(replicates, unit_draw(y), refound_components, fit, y)
  stability <- new_stability(
    do.call(rbind, lapply(runs, `[[`, "matched")), colnames(fit$coefficients),
    "component"
  )
  spanned <- do.call(rbind, lapply(runs, `[[`, "spanned"))
  stability$table$in_subspace <- apply(spanned, 2L, stats::median)
  stability
}

# Rounding, and some methods, depend on the variables themselves, so the rows go
# back to those where they can.
refound_components <- function(counts, fit, y) {
  drawn <- resampled_rows(counts, y)
  back <- fit$inverse_whitener
  if (fit$rank < ncol(back)) back <- diag(fit$rank)
  known <- if (fit$moments_known) {
    list(center = numeric(fit$rank), cov = crossprod(unname(back)))
  }
  x <- product(drawn$y, back)
  refit <- suppressMessages(fit_source(
    matrix_source(x, drawn$weights, fit$control$threads),
    new_task(fit$d, fit$method, fit$control, whitening = as.list(known))
  ))
  axes <- back %*% refit$coefficients
  cosines <- crossprod(axes, fit$basis) / sqrt(colSums(axes^2))
  inside <- crossprod(orthonormal_columns(axes), fit$basis)
  list(
    matched = pmin(matched_similarities(abs(t(cosines))), 1),
    spanned = pmin(sqrt(colSums(inside^2)), 1)
  )
}

group_stability <- function(fit, replicates) {
  if (fit$k == 1L) abort("The fit has one group, which every resample has.")
  table <- fitted_table(fit)
  groups <- list(k = fit$k, cluster = unname(fit$cluster[!is.na(fit$cluster)]))
  draw <- function() sample.int(table$n, replace = TRUE)
  runs <- run_replicates(replicates, draw, refound_groups, groups, table)
  new_stability(do.call(rbind, runs), names(fit$sizes), "group")
}

refound_groups <- function(rows, fit, table) {
  first <- !duplicated(rows)
  again <- refit_clusters(table, rows, fit$k)$cluster[first]
  cells <- fit$cluster[rows[first]] + fit$k * (again - 1L)
  both <- matrix(tabulate(cells, fit$k^2), fit$k)
  either <- outer(rowSums(both), colSums(both), "+") - both
  matched_similarities(both / pmax(either, 1))
}
