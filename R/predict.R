#' Scores, and the signal and Gaussian parts of the data
#'
#' `predict()` gives the scores of rows. `fitted()` and `residuals()` split the
#' rows into a signal part and a Gaussian part, in the original variables.
#'
#' With mean \eqn{m}, covariance \eqn{S} and \eqn{W} = `coef(object)`, a row
#' \eqn{x} has scores \eqn{v = W'(x - m)}, fitted value \eqn{m + S W v} (its
#' regression on the scores) and residual \eqn{x - m - S W v}.
#'
#' @inheritParams coef.ngca
#' @param newdata A matrix or data frame, or a vector for one row. Columns are
#'   matched by name, and others are ignored; without names they are taken in
#'   order. A row with a missing value gives `NA`. The default is the rows that
#'   were fitted, padded with `NA` under [na.exclude()].
#' @param part Whether to give the scores of the `"signal"` or of the
#'   `"gaussian"` part.
#' @return A matrix with a row for each row of the data, under its name. If
#'   [na.omit()] left rows out, the others' numbers are their names.
#' @inherit ngca references
#' @examples
#' fit <- ngca(iris[1:4], d = 1)
#' predict(fit, iris[c(1, 51, 101), ])
#' all.equal(fitted(fit) + residuals(fit), as.matrix(iris[1:4]))
#' @importFrom stats predict fitted residuals
#' @export
predict.ngca <- function(object, newdata = NULL, part = "signal", ...) {
  check_no_dots(...)
  basis <- coef(object, part)
  row_results(object, newdata, colnames(basis), function(table) {
    table_scores(table, object$center, basis)
  })
}

#' @rdname predict.ngca
#' @export
fitted.ngca <- function(object, newdata = NULL, ...) {
  object <- current_fit(object)
  check_no_dots(...)
  row_results(object, newdata, names(object$center), function(table) {
    signal_part(object, table, object$center)
  })
}

#' @rdname predict.ngca
#' @export
residuals.ngca <- function(object, newdata = NULL, ...) {
  object <- current_fit(object)
  check_no_dots(...)
  row_results(object, newdata, names(object$center), function(table) {
    p <- length(object$center)
    map_rows(table, object$center, rep(1, p)) -
      signal_part(object, table, numeric(p))
  })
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

signal_part <- function(fit, table, offset) {
  scores <- table_scores(table, fit$center, fit$coefficients)
  product(
    cbind(scores, rep(1, table$n)),
    rbind(crossprod(fit$basis, fit$inverse_whitener), offset)
  )
}

row_results <- function(fit, newdata, names, compute) {
  fit <- current_fit(fit)
  table <- if (is.null(newdata)) fitted_table(fit) else new_rows(fit, newdata)
  result <- compute(table)
  rows <- result_row_names(table, if (is.null(newdata)) fit$na.action)
  if (!is.null(rows) || !is.null(names)) {
    dimnames(result) <- list(rows, names)
  }
  if (is.null(newdata)) stats::napredict(fit$na.action, result) else result
}

# Once rows are left out, a position no longer says which row it is.
result_row_names <- function(table, na_action) {
  if (inherits(na_action, "omit") || !is.null(row_names(table$data))) {
    row_labels(table, seq_len(table$n))
  }
}

new_rows <- function(fit, newdata) {
  if (is.numeric(newdata) && is.null(dim(newdata)) && length(fit$center) > 1L) {
    newdata <- t(newdata)
  }
  if (!is.null(fit$terms)) {
    newdata <- new_term_columns(fit$terms, newdata)
  }
  variables_table(fit, newdata, "newdata")
}
