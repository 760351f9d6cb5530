#' Find outlying rows
#'
#' Scores how odd each row is, flags those that do not belong with the rest, and
#' names the variables that make them odd. It finds lone rows, and small groups
#' whose members mask each other. It uses no random numbers, and the units and
#' the order of rows and columns do not matter.
#'
#' @section Flags:
#' Outliers are first set aside, which leaves the core of the data. A row is
#' then flagged in any of three ways:
#'
#' * **It is far from the core.** This is Wilks' test of the Mahalanobis
#'   distance, with Bonferroni's correction for the number of rows. If the core
#'   has a longer tail than a Gaussian, the row must also lie beyond that tail,
#'   in distance or along one component.
#' * **It is in a small group that stands apart**, beyond a gap along some
#'   direction. A group of over \eqn{\max(2 \sqrt n, n / 8)} or \eqn{n / 4} rows
#'   is a cluster of the population, and is not flagged. Nor are groups of like
#'   size that hold over \eqn{\max(3 \sqrt n, 0.15 n)} rows between them.
#' * **It is alone in a hole** of a non-Gaussian population, as between two
#'   clusters.
#'
#' `level` is the chance of flagging any row at all in a Gaussian sample of
#' independent rows. For other populations it is not a guarantee: a very long
#' tail, such as the lognormal's, has 1% or 2% of its rows flagged. New rows
#' face the same cutoff as the fitted ones, however many there are. Copies of a
#' row count as further rows.
#'
#' @section Scores:
#' A score above 1 says that a clean sample of this size should have no such
#' row. It is the row's p-value as a normal deviate, over the deviate that one
#' row in \eqn{n} reaches.
#'
#' Scores below 1 rank the other rows by how isolated they are, and a typical
#' row has about 0.5. Isolation is the mean distance to the nearest of 256
#' ordinary rows, taken in the variables and in components that are skewed or
#' heavy-tailed. Both are robustly standardised, put on the `asinh` scale, and
#' weighted by the root of their negentropy. Use the ranking where outliers are
#' many or mild, as few of those are flagged.
#'
#' Scores do not depend on `level`, and the flagged rows have the highest.
#'
#' @section Fits:
#' A fit supplies its rows, its span (as set by `rank` or `sparse`) and the
#' names of the components. Its Gaussian part is examined too, so `d` and
#' `method` do not change the scores, and the mean and covariance are always
#' estimated. A sparse fit that chose no variable is examined in all of them.
#' A fit without its rows scores `newdata` against the sample that it keeps.
#'
#' @inheritParams ngca
#' @param x A numeric matrix or data frame with a row for each observation, or a
#'   fit from [ngca()].
#' @param newdata Rows to score in place of those of `x`, which still say what
#'   is ordinary. Columns are matched as in [predict.ngca()].
#' @param ... Not used.
#' @param level The chance of flagging any row of a clean Gaussian sample, above
#'   0 and at most 0.5.
#' @param na.action What to do with incomplete rows, as in [lm()]. Rows that it
#'   leaves out get `NA`.
#' @return A data frame of class `"ngca_outliers"`, with a row for each row of
#'   the data, in order and with its name:
#' \describe{
#'   \item{`score`}{How odd the row is.}
#'   \item{`outlier`}{Whether the score is above `attr(, "cutoff")`.}
#'   \item{`component`}{The component on which the row lies farthest out. For a
#'     fit it is one of the fit's, or `NA` if `d` is 0. For data it is one of
#'     the long-tailed components `C1`, `C2` and so on, whose weights are in
#'     `attr(, "components")`.}
#'   \item{`variables`}{The variable whose correction would bring the row
#'     nearest to the core, and up to two more if it would still be far.}
#' }
#' It prints as a summary. A subset of it is a plain data frame.
#' @seealso [plot.ngca_outliers()]
#' @examples
#' x <- iris[1:4]
#' x$Petal.Width[20] <- 3 # for 0.3
#' odd <- ngca_outliers(x)
#' odd
#' plot(odd)
#' odd[18:21, ]
#'
#' # Is a new flower like the others?
#' ngca_outliers(iris[1:4], newdata = c(5, 3.4, 5.5, 0.2))
#' @export
ngca_outliers <- function(x, ...) UseMethod("ngca_outliers")

# nolint start: object_name_linter. `na.action` is the name that R users know.

#' @rdname ngca_outliers
#' @export
ngca_outliers.default <- function(x, newdata = NULL, ..., level = 0.05,
                                  rank = NULL,
                                  na.action = getOption("na.action"),
                                  threads = default_threads()) {
  check_no_dots(...)
  data_outliers(x, NULL, newdata, level, rank, na.action, threads)
}

#' @rdname ngca_outliers
#' @export
ngca_outliers.formula <- function(formula, data, newdata = NULL, ..., subset,
                                  level = 0.05, rank = NULL,
                                  na.action = getOption("na.action"),
                                  threads = default_threads()) {
  check_no_dots(...)
  if (length(formula) != 2L) {
    abort("The formula must have no response, as in `~ a + b` or `~ .`.")
  }
  data <- if (!missing(data)) formula_data(data)
  rows <- if (!missing(subset)) substitute(subset)
  frame <- formula_frame(formula, data, rows)
  x <- term_columns(frame)
  terms <- prediction_terms(frame, names(data))
  data_outliers(x, terms, newdata, level, rank, na.action, threads)
}

# nolint end

#' @rdname ngca_outliers
#' @export
ngca_outliers.ngca <- function(x, newdata = NULL, ..., level = 0.05,
                               threads = default_threads()) {
  check_no_dots(...)
  fit <- current_fit(x)
  refuse_design(fit$design, "ngca_outliers()", "weights")
  level <- check_outlier_level(level)
  threads <- check_count(threads)
  new <- if (!is.null(newdata)) new_rows(fit, newdata)
  span <- fit_span(fit)
  if (is.null(new) || !is.null(fit[["data"]])) {
    table <- fitted_table(fit)
    table$na.action <- fit$na.action
  } else {
    table <- kept_table(fit)
    if (!is.null(span$rank)) new <- within_span(fit, new)
  }
  model <- suppressMessages(
    outlier_model(table, span$columns, span$rank, fit$n, threads)
  )
  model$named <- fit_components(fit, table_rows(table, model$sample), threads)
  outlier_frame(model, table, new, level, threads)
}

check_outlier_level <- function(level) {
  if (!is_number(level) || level <= 0 || level > 0.5) {
    abort(
      "`level` must be above 0 and at most 0.5. It is the chance of flagging ",
      "any row of a clean sample."
    )
  }
  level
}

data_outliers <- function(x, terms, newdata, level, rank, na_action, threads) {
  level <- check_outlier_level(level)
  threads <- check_count(threads)
  table <- complete_table(as_table(x), na_action, threads)
  new <- if (!is.null(newdata)) {
    center <- stats::setNames(numeric(length(table$columns)), table$names)
    new_rows(list(center = center, terms = terms), newdata)
  }
  model <- outlier_model(table, NULL, rank, table$n, threads)
  outlier_frame(model, table, new, level, threads)
}

# The result for the `new` rows, or else for those of the model's own `table`.
outlier_frame <- function(model, table, new, level, threads) {
  names <- table$names
  if (is.null(new)) {
    columns <- score_rows(model, model$table, model$isolation_scores, threads)
  } else {
    table <- table_columns(new, model$used)
    table <- complete_table(table, stats::na.omit, threads)
    tame <- clamp_table(table, model$limits)
    isolation <- row_isolation(model$isolation, tame, threads)
    columns <- score_rows(model, tame, isolation, threads)
  }
  cutoff <- deviate_score(log(level / model$n), model$n)
  columns <- append(columns, list(outlier = columns$score > cutoff), 1L)
  omitted <- as.integer(table$na.action)
  if (length(omitted) > 0L) {
    at <- rep(NA_integer_, table$n + length(omitted))
    at[-omitted] <- seq_len(table$n)
    columns <- lapply(columns, `[`, at)
  }
  structure(
    columns,
    row.names = input_row_names(table), level = level, cutoff = cutoff,
    components = component_weights(model, names),
    class = c("ngca_outliers", "data.frame")
  )
}

# A user's own `na.action` may have taken rows out of the data. A data frame
# cannot repeat a name, as a matrix can.
input_row_names <- function(table) {
  omitted <- table$na.action
  n <- table$n + length(omitted)
  names <- if (is.data.frame(table$data)) {
    .row_names_info(table$data, 0L)
  } else {
    rownames(table$data)
  }
  if (NROW(table$data) < n && !is.null(names)) {
    kept <- rownames(table$data)
    names <- as.character(seq_len(n))
    names[-omitted] <- kept
    if (!is.null(names(omitted))) names[omitted] <- names(omitted)
  }
  if (is.character(names)) {
    return(make.unique(replace(names, is.na(names), "NA")))
  }
  if (is.null(names)) .set_row_names(n) else names
}

component_weights <- function(model, names) {
  if (is.null(model$named)) {
    map <- model$isolation$views$components$map
    weights <- matrix(0, model$p, ncol(map), FALSE, list(names, colnames(map)))
    weights[model$used, ] <- map
    weights
  }
}
