# nolint start: object_name_linter. The dotted names are broom's.

#' A fit as data frames
#'
#' Methods for the generics of the broom and generics packages.
#'
#' @param x A fit from [ngca()].
#' @param conf.int,conf.level Whether to add the limits of [confint.ngca()], and
#'   at what level.
#' @param data The data that were fitted, with any further columns.
#' @param newdata Other rows to score instead.
#' @param ... For `tidy()`, `type` and `replicates` of [summary.ngca()].
#' @return A data frame.
#'
#' `tidy()` has a row for each variable and component: `term`, `component`,
#' `estimate` (the entry of \eqn{W} in the scores \eqn{W^T (x - \bar{x})}) and
#' `std.error`, which is `NA` where [summary.ngca()] gives none.
#'
#' `glance()` has one row: `method`, `d`, `rank`, `negentropy` (summed over the
#' components), `converged`, `iterations` and `nobs`.
#'
#' `augment()` adds the scores `.fittedNG1`, `.fittedNG2` and so on to the rows.
#' Rows that the fit left out get `NA`.
#' @inherit ngca references
#' @examplesIf requireNamespace("generics", quietly = TRUE)
#' fit <- ngca(iris[1:4], d = 2)
#' generics::tidy(fit, conf.int = TRUE)
#' generics::glance(fit)
#' head(generics::augment(fit, data = iris))
#' @exportS3Method generics::tidy
tidy.ngca <- function(x, conf.int = FALSE, conf.level = 0.95, ...) {
  table <- long_coefficients(stats::coef(x))
  errors <- summary(x, ...)$std_errors
  table$std.error <- if (is.null(errors)) NA * table$estimate else c(errors)
  if (check_flag(conf.int)) {
    limits <- unname(stats::confint(x, level = conf.level, ...))
    table[c("conf.low", "conf.high")] <- list(limits[, 1L], limits[, 2L])
  }
  table
}

#' @rdname tidy.ngca
#' @exportS3Method generics::glance
glance.ngca <- function(x, ...) {
  data.frame(
    x[c("method", "d", "rank")],
    negentropy = sum(x$negentropy), x[c("converged", "iterations")], nobs = x$n
  )
}

#' @rdname tidy.ngca
#' @exportS3Method generics::augment
augment.ngca <- function(x, data = x[["data"]], newdata = NULL, ...) {
  rows <- if (is.null(newdata)) data else newdata
  scores <- stats::predict(x, newdata)
  if (!is.data.frame(rows)) rows <- as.data.frame(as.matrix(rows))
  omitted <- if (is.null(newdata)) x$na.action
  if (nrow(rows) == nrow(scores) + length(omitted) && length(omitted) > 0L) {
    scores <- stats::napredict(structure(omitted, class = "exclude"), scores)
  }
  if (nrow(rows) != nrow(scores)) {
    abort(
      "`data` has ", nrow(rows), " rows for ", nrow(scores), " scores. ",
      "Pass other rows as `newdata`."
    )
  }
  for (name in colnames(scores)) {
    rows[[paste0(".fitted", name)]] <- unname(scores[, name])
  }
  rows
}

# nolint end

long_coefficients <- function(coefficients) {
  terms <- rownames(coefficients, do.NULL = FALSE, prefix = "")
  data.frame(
    term = terms[row(coefficients)],
    component = as.character(colnames(coefficients))[col(coefficients)],
    estimate = c(coefficients)
  )
}
