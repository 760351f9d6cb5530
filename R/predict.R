#' Scores, and the signal and Gaussian parts of the data
#'
#' `predict()` gives the scores of rows. `fitted()` and `residuals()` split the
#' rows into a signal part and a Gaussian part, in the original variables.
#'
#' With mean \eqn{m}, covariance \eqn{S} and \eqn{W} = `coef(object)`, a row
#' \eqn{x} has scores \eqn{v = W'(x - m)}, fitted value \eqn{m + S W v} (its
#' regression on the scores) and residual \eqn{x - m - S W v}. The matrix
#' \eqn{S W} is `loadings(object)`.
#'
#' With `components`, \eqn{W} has only those columns. `residuals()` is then the
#' centred data with those components removed and all else kept, which is how an
#' artefact such as a blink is taken out of a recording.
#'
#' @inheritParams coef.ngca
#' @param newdata A matrix or data frame, or a vector for one row. Columns are
#'   matched by name, and others are ignored; without names they are taken in
#'   order. A row with a missing value gives `NA`. The default is the rows that
#'   were fitted, padded with `NA` under [na.exclude()].
#' @param part Whether to give the scores of the `"signal"` or of the
#'   `"gaussian"` part.
#' @param components The components to use, by number or by name; by default
#'   all of them.
#' @return A matrix with a row for each row of the data, under its name. If
#'   [na.omit()] left rows out, the others' numbers are their names. For a
#'   [ts()] it is a `ts` with the same times, and `NA` at those left out.
#' @inherit ngca references
#' @examples
#' fit <- ngca(iris[1:4], d = 1)
#' predict(fit, iris[c(1, 51, 101), ])
#' all.equal(fitted(fit) + residuals(fit), as.matrix(iris[1:4]))
#'
#' # Four channels share a rhythm, and a blink that is strongest in the first.
#' set.seed(1)
#' time <- 1:2000
#' blink <- exp(-((time %% 330 - 150) / 10)^2)
#' clean <- outer(sin(time / 5), c(1, 2, 2, 1)) + matrix(rnorm(8000), 2000)
#' recording <- ts(clean + outer(blink, c(30, 15, 5, 1)), frequency = 100)
#' fit <- ngca(recording, d = 2)
#' plot(fit)
#' loadings(fit)
#' plot(residuals(fit, components = "NG1"), main = "Without the blinks")
#' @importFrom stats predict fitted residuals
#' @export
predict.ngca <- function(object, newdata = NULL, part = "signal",
                         components = NULL, ...) {
  object <- current_fit(object)
  check_no_dots(...)
  basis <- chosen_columns(coef(object, part), components)
  row_results(object, newdata, colnames(basis), function(table) {
    table_scores(table, object$center, basis)
  })
}

#' @rdname predict.ngca
#' @export
fitted.ngca <- function(object, newdata = NULL, components = NULL, ...) {
  object <- current_fit(object)
  check_no_dots(...)
  row_results(object, newdata, names(object$center), function(table) {
    signal_part(object, table, components, object$center)
  })
}

#' @rdname predict.ngca
#' @export
residuals.ngca <- function(object, newdata = NULL, components = NULL, ...) {
  object <- current_fit(object)
  check_no_dots(...)
  row_results(object, newdata, names(object$center), function(table) {
    p <- length(object$center)
    map_rows(table, object$center, rep(1, p)) -
      signal_part(object, table, components, numeric(p))
  })
}

# A choice that a rule makes, such as all of one kind, may be empty.
chosen_columns <- function(basis, components) {
  empty <- !is.null(components) && length(components) == 0L
  basis[, if (!empty) pick_components(components, basis), drop = FALSE]
}

# Variables without weight are not read, so they may be missing. Only a result
# that is not finite is worth a scan for infinite values.
table_scores <- function(table, center, basis, threads = default_threads()) {
  used <- which(rowSums(basis != 0) > 0L)
  table <- table_columns(table, used)
  scores <- map_rows(table, center[used], basis[used, , drop = FALSE], threads)
  if (!is.finite(sum(scores))) {
    scan_table(table, threads)
    scores[is.na(scores)] <- NA
  }
  scores
}

signal_part <- function(fit, table, components, offset) {
  basis <- chosen_columns(fit$coefficients, components)
  product(
    cbind(table_scores(table, fit$center, basis), rep(1, table$n)),
    rbind(t(chosen_columns(fit$loadings, components)), offset)
  )
}

row_results <- function(fit, newdata, names, compute) {
  fit <- current_fit(fit)
  table <- if (is.null(newdata)) fitted_table(fit) else new_rows(fit, newdata)
  result <- compute(table)
  omitted <- if (is.null(newdata)) fit$na.action
  times <- series_times(fit, newdata)
  if (!is.null(times)) {
    return(as_series(result, names, times, omitted))
  }
  rows <- result_row_names(table, omitted)
  if (!is.null(rows) || !is.null(names)) {
    dimnames(result) <- list(rows, names)
  }
  stats::napredict(omitted, result)
}

# Once rows are left out, a position no longer says which row it is.
result_row_names <- function(table, na_action) {
  if (inherits(na_action, "omit") || !is.null(row_names(table$data))) {
    row_labels(table, seq_len(table$n))
  }
}

# The `tsp` of the rows, or NULL if they are not a `ts`.
series_times <- function(fit, newdata = NULL) {
  if (is.null(newdata) && !is.null(fit$tsp)) {
    return(fit$tsp)
  }
  rows <- if (is.null(newdata)) fit[["data"]] else newdata
  if (stats::is.ts(rows) && (is.matrix(rows) || length(fit$center) == 1L)) {
    stats::tsp(rows)
  }
}

# A series keeps its times, so rows that were `omitted` come back as NA.
as_series <- function(values, names, times, omitted) {
  values <- with_gaps(values, omitted)
  classes <- if (ncol(values) > 1L) class(stats::ts(diag(2L))) else "ts"
  structure(values, dimnames = list(NULL, names), tsp = times, class = classes)
}

with_gaps <- function(values, omitted) {
  if (length(omitted) == 0L) {
    return(values)
  }
  if (is.null(names(omitted))) names(omitted) <- omitted
  stats::napredict(structure(omitted, class = "exclude"), values)
}

new_rows <- function(fit, newdata) {
  if (is.numeric(newdata) && is.null(dim(newdata)) && length(fit$center) > 1L) {
    newdata <- t(newdata)
  }
  adjust_new_rows(fit, newdata, function(rows) {
    if (!is.null(fit$terms)) rows <- new_term_columns(fit$terms, rows)
    variables_table(fit, rows, "newdata")
  })
}
