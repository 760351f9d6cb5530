# nolint start: object_name_linter. The dotted names are broom's.

#' Groups as data frames
#'
#' Methods for the generics of the broom and generics packages.
#'
#' @param x A fit from [ngca_clusters()].
#' @inheritParams tidy.ngca
#' @param ... Not used.
#' @return A tibble.
#'
#' `tidy()` has a row for each group and variable: `cluster`, its `size`,
#' `term`, the variable's `mean` and `sd` in the group, and its `difference`
#' from the other rows, as in [summary.ngca_clusters()].
#'
#' `glance()` has one row: `k`, its `gain`, `overlap`, `distinct` and `support`
#' as in [ngca_clusters()], `converged` and `nobs`.
#'
#' `augment()` adds to the rows their group `.cluster` (a factor), the
#' `.probability` of that group, and the scores `.fittedNG1`, `.fittedNG2` and
#' so on. Rows that the fit left out get `NA`.
#' @examplesIf all(vapply(c("generics", "tibble"), requireNamespace, NA))
#' fit <- ngca_clusters(iris[1:4], k = 3)
#' generics::tidy(fit)
#' generics::glance(fit)
#' generics::augment(fit, data = iris)
#' @exportS3Method generics::tidy
tidy.ngca_clusters <- function(x, ...) {
  check_no_dots(...)
  differences <- group_differences(current_fit(x))
  group <- c(col(differences))
  tibble::tibble(
    cluster = factor(group), size = unname(x$sizes)[group],
    term = rownames(differences)[row(differences)], mean = c(t(x$means)),
    sd = c(t(x$deviations)), difference = c(differences)
  )
}

#' @rdname tidy.ngca_clusters
#' @exportS3Method generics::glance
glance.ngca_clusters <- function(x, ...) {
  check_no_dots(...)
  support <- current_fit(x)$support
  tibble::as_tibble(c(
    support[support$k == x$k, ],
    converged = x$converged, nobs = x$n
  ))
}

#' @rdname tidy.ngca_clusters
#' @exportS3Method generics::augment
augment.ngca_clusters <- function(x, data = x[["data"]], newdata = NULL, ...) {
  check_no_dots(...)
  rows <- augmented_rows(x, data, newdata, function(fit, rows) {
    cluster <- stats::predict(fit, rows, "cluster")
    probabilities <- stats::predict(fit, rows, "probability")
    cbind(
      .cluster = cluster,
      .probability = probabilities[cbind(seq_along(cluster), cluster)],
      unclass(fitted_scores(fit, rows))
    )
  })
  rows$.cluster <- factor(rows$.cluster, seq_len(x$k))
  rows
}

# nolint end
