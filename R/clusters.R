#' Find groups of rows
#'
#' Sorts the rows into `k` groups, chooses `k` if it is not given, and finds the
#' scores that show the groups best.
#'
#' A mixture of \eqn{k} Gaussians with one covariance is the model of [ngca()]
#' with \eqn{d = k - 1}, and its signal is Fisher's discriminant subspace. This
#' fits a robust form of it: a mixture of t laws with 8 degrees of freedom,
#' whose scatter matrices are drawn towards a common one as far as the data
#' allow. It starts from many partitions. Some come from the leading principal
#' components, and some from the search for non-Gaussian directions, which finds
#' groups along a direction of small variance.
#'
#' No random numbers are used. The result does not depend on the variables'
#' units, or on the order of rows or columns. Groups are numbered from the
#' largest.
#'
#' @section The number of groups:
#' For each \eqn{k} the fit's `support` table has:
#'
#' * `gain`: the rise in log likelihood over one group, for each row, with a
#'   common scatter.
#' * `overlap`: the mean entropy of a row's probabilities. It is 0 if every
#'   row's group is certain.
#' * `distinct`: whether the gain is more than a search of one population finds,
#'   and either outweighs the overlap or comes with a dip in the density between
#'   every two groups. Skewness and heavy tails alone seldom pass.
#' * `support`: mostly the gain, less a price for each group after the second.
#'   The price is about 0.2, less if the groups lie far apart, and more in small
#'   samples.
#'
#' The choice is the distinct \eqn{k > 1} with the most support, or 1 if there
#' is none. It favours the main groups over fine structure inside them, so look
#' at the runners-up in `summary()`. The counts tried run to 10, and on while
#' the support rises, with at most 30 groups and a fifth of the rows. Give
#' `k = 1:20`, say, if there may be more than 10. Two equal groups are found
#' once their means are about 4 standard deviations apart in a few hundred rows,
#' or 3 in a few thousand. A group with under 2% of the rows is seldom chosen:
#' give `k`, or see [ngca_outliers()].
#'
#' @section Data:
#' Columns must be numeric or logical, and finite or missing. Constant columns
#' get zero weight, and collinear data are fitted inside their span, each with a
#' message. Tied values, as in 0/1 columns or a heap of zeros, are scored as if
#' they were spread over the gap beside them, so no group collapses onto them.
#' Copies of rows, as from a join, add no evidence for groups.
#'
#' A row that lies 6 standard deviations from the rest, and alone, cannot take a
#' group for itself or sway the others. If one value makes it odd, as a slipped
#' decimal point does, the search sees what the row's other values predict for
#' it, and up to three such rows count as alone. Other lone rows are left out of
#' the search. All are given their likeliest group as they stand, and `print()`
#' names them.
#'
#' Groups are sought in at most 4,000 evenly spread rows, and then fitted to all
#' the rows, so a group needs about 0.2% of large data to be found. At most the
#' first 100 principal components of the standardised variables are used, and at
#' most half as many as there are rows. Either the rows or the variables must
#' number at most 2,000.
#'
#' @inheritParams ngca
#' @param k The number of groups, at most 50; or several to choose among; or
#'   `NULL` to choose it.
#' @param ... For the formula method, the other arguments of the default one.
#' @return An object of class `"ngca_clusters"`: a list that includes
#' \describe{
#'   \item{`k`, `sizes`}{The number of groups, and of rows in each.}
#'   \item{`cluster`, `probabilities`}{Each row's group, from 1 to `k`, and its
#'     probability of being in each. Under [na.exclude()], rows that were left
#'     out have `NA`.}
#'   \item{`means`, `deviations`}{Each group's means and standard deviations of
#'     the variables, without the lone rows.}
#'   \item{`coefficients`, `center`}{What turns rows into scores.}
#'   \item{`support`}{A data frame with a row for each `k` that was tried.}
#'   \item{`lone_rows`}{The rows that lie far from all others.}
#' }
#' @seealso [predict.ngca_clusters()], [summary.ngca_clusters()],
#'   [plot.ngca_clusters()], [tidy.ngca_clusters()], [step_ngca()]
#' @references Peel, D. and McLachlan, G. J. (2000). Robust mixture modelling
#'   using the t distribution. *Statistics and Computing*, 10, 339-348.
#' @examples
#' fit <- ngca_clusters(iris[1:4])
#' fit
#' table(fit$cluster, iris$Species)
#' plot(fit)
#'
#' ngca_clusters(~ eruptions + log(waiting), faithful, k = 2)
#' @export
ngca_clusters <- function(x, ...) UseMethod("ngca_clusters")

# nolint start: object_name_linter. `na.action` is the name that R users know.

#' @rdname ngca_clusters
#' @export
ngca_clusters.default <- function(x, k = NULL, ...,
                                  na.action = getOption("na.action"),
                                  keep_data = TRUE,
                                  threads = default_threads()) {
  check_no_dots(...)
  counts <- check_group_counts(k)
  check_flag(keep_data)
  threads <- check_count(threads)
  table <- open_table(x, na.action, threads)
  fit <- fit_clusters(table, counts, threads)
  # The scores of a series keep its gaps, so the groups must too.
  if (stats::is.ts(x) && inherits(table$na.action, "omit")) {
    class(table$na.action) <- "exclude"
  }
  rows <- result_row_names(table, table$na.action)
  names(fit$cluster) <- rownames(fit$probabilities) <- rows
  for (part in c("cluster", "probabilities")) {
    fit[[part]] <- stats::napredict(table$na.action, fit[[part]])
  }
  fit$na.action <- table$na.action
  if (keep_data) fit <- with_data(fit, table, threads)
  fit$call <- user_call(match.call(), "ngca_clusters", keep_data)
  fit
}

#' @rdname ngca_clusters
#' @export
ngca_clusters.formula <- function(formula, data, k = NULL, subset,
                                  na.action = getOption("na.action"), ...) {
  if (length(formula) != 2L) {
    abort("The formula must have no response, as in `~ a + b` or `~ .`.")
  }
  rows <- if (!missing(subset)) substitute(subset)
  data <- if (!missing(data)) formula_data(data)
  frame <- formula_frame(formula, data, rows)
  columns <- term_columns(frame)
  fit <- ngca_clusters.default(columns, k, ..., na.action = na.action)
  keep_data <- !is.null(fit[["data"]])
  terms <- prediction_terms(frame, names(data))
  fit$terms <- if (keep_data) terms else without_environment(terms)
  fit$call <- user_call(match.call(), "ngca_clusters", keep_data)
  fit
}

# nolint end

check_group_counts <- function(k) {
  if (is.null(k)) {
    return(NULL)
  }
  if (!all_finite(k) || length(k) == 0L || any(k != round(k) | k < 1)) {
    abort(
      "`k` must be a whole number of at least 1, several to choose among, or ",
      "NULL to choose it."
    )
  }
  sort(unique(as.integer(pmin(k, .Machine$integer.max))))
}
