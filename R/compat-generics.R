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
#' @param ... For `tidy()`, `type`, `replicates` and `axes` of [summary.ngca()].
#' @return A tibble.
#'
#' `tidy()` has a row for each variable and component: `term`, `component`,
#' `estimate` (the entry of \eqn{W} in the scores \eqn{W^T (x - \bar{x})}) and
#' `std.error`, which is `NA` where [summary.ngca()] gives none.
#'
#' `glance()` has one row: `method`, `d`, `rank`, `negentropy` (summed over the
#' components), `converged`, `iterations` and `nobs`.
#'
#' `augment()` adds the scores `.fittedNG1`, `.fittedNG2` and so on to the rows.
#' Rows that the fit left out get `NA`. `data` may be in another order, if its
#' values or its row names show that. Row names become the column `.rownames`.
#' @inherit ngca references
#' @examplesIf requireNamespace("generics") && requireNamespace("tibble")
#' fit <- ngca(iris[1:4], d = 2)
#' generics::tidy(fit, conf.int = TRUE)
#' generics::glance(fit)
#' head(generics::augment(fit, data = iris))
#' @exportS3Method generics::tidy
tidy.ngca <- function(x, conf.int = FALSE, conf.level = 0.95, ...) {
  table <- long_coefficients(stats::coef(x))
  overview <- summary(x, ...)
  errors <- overview$std_errors
  if (identical(overview$axes_note, no_axes_note) && !check_flag(conf.int)) {
    message(no_axes_note)
  }
  table$std.error <- if (is.null(errors)) NA * table$estimate else c(errors)
  if (check_flag(conf.int)) {
    limits <- unname(stats::confint(x, level = conf.level, ...))
    table[c("conf.low", "conf.high")] <- list(limits[, 1L], limits[, 2L])
  }
  tibble::as_tibble(table)
}

#' @rdname tidy.ngca
#' @exportS3Method generics::glance
glance.ngca <- function(x, ...) {
  tibble::as_tibble(c(
    x[c("method", "d", "rank")],
    negentropy = sum(x$negentropy), x[c("converged", "iterations")], nobs = x$n
  ))
}

#' @rdname tidy.ngca
#' @exportS3Method generics::augment
augment.ngca <- function(x, data = x[["data"]], newdata = NULL, ...) {
  augmented_rows(x, data, newdata, fitted_scores)
}

# nolint end

fitted_scores <- function(fit, rows) {
  scores <- stats::predict(fit, rows)
  `colnames<-`(scores, paste0(".fitted", colnames(scores), recycle0 = TRUE))
}

# Adds to the rows the named columns of `compute(fit, rows)`.
augmented_rows <- function(fit, data, newdata, compute) {
  scores <- compute(fit, newdata)
  rows <- as.data.frame(dense_matrix(if (is.null(newdata)) data else newdata))
  if (is.null(newdata)) {
    scores <- aligned_scores(fit, scores, rows, compute)
  } else if (is.null(dim(newdata)) && nrow(scores) == 1L) {
    rows <- as.data.frame(rbind(newdata, deparse.level = 0L))
  }
  rows[grepl("^[.]fittedNG[0-9]+$", names(rows))] <- NULL
  rows[colnames(scores)] <- as.data.frame(unname(scores))
  tibble::as_tibble(rows,
    rownames = if (!is.null(row_names(rows))) ".rownames",
    .name_repair = "minimal"
  )
}

# The fitted rows' `scores` in the order of `rows`, which hold those rows and
# perhaps the ones left out. If `rows` give the same scores in some order, that
# settles it. They need not, as the fit may be of their logarithms, and then
# their names do.
aligned_scores <- function(fit, scores, rows, compute = stats::predict) {
  omitted <- fit$na.action
  if (nrow(rows) == nrow(scores) + length(omitted) && length(omitted) > 0L) {
    scores <- with_gaps(scores, omitted)
  }
  if (nrow(rows) != nrow(scores)) {
    abort(
      "`data` has ", nrow(rows), " rows for ", nrow(scores), " scores. ",
      "Pass other rows as `newdata`."
    )
  }
  own <- tryCatch(compute(fit, rows), error = function(e) NULL)
  if (isTRUE(all.equal(sort(own), sort(scores), check.attributes = FALSE))) {
    return(own)
  }
  fitted <- rownames(scores, do.NULL = FALSE, prefix = "")
  at <- match(row_names(rows), fitted)
  if (anyNA(at) && !is.null(row_names(fit$data))) {
    abort("The row names of `data` are not those of the rows that were fitted.")
  }
  if (length(at) == 0L || anyNA(at)) scores else scores[at, , drop = FALSE]
}

long_coefficients <- function(coefficients) {
  terms <- rownames(coefficients, do.NULL = FALSE, prefix = "")
  data.frame(
    term = terms[row(coefficients)],
    component = as.character(colnames(coefficients))[col(coefficients)],
    estimate = c(coefficients)
  )
}
