#' Non-Gaussian components in a recipe
#'
#' A step for the recipes package that replaces numeric variables by their
#' non-Gaussian components \eqn{W^T (x - \bar{x})}, as `recipes::step_pca()`
#' does with principal components. The variables need no centring or scaling.
#'
#' With `groups`, the new columns are the scores of [ngca_clusters()], which
#' show the groups in the training rows; the most non-Gaussian directions of
#' real data are often long tails instead. The outcome is not used.
#'
#' `tidy()` on the step gives `terms`, `value` (the entry of \eqn{W}),
#' `component` and `id`. `num_comp` and a given `groups` are tunable.
#' As in `step_pca()`, a step with
#' no components leaves the data as they are. Rows with missing values are left
#' out of the fit and get missing scores.
#'
#' @param recipe A recipe.
#' @param ... Selectors for the variables.
#' @param role The role of the new columns.
#' @param trained,res,columns Set by `prep()`; `res` is the fit.
#' @param num_comp The number of components, at most the variables' rank.
#'   `NULL` chooses it from the training data. With `groups` it is the most
#'   scores to keep, and `NULL` keeps them all.
#' @param groups `FALSE` for the components of [ngca()]. For the scores of
#'   [ngca_clusters()], the number of groups, or `TRUE` to choose it.
#' @param options A list of further arguments to [ngca()], such as `method`, or
#'   with `groups` to [ngca_clusters()].
#' @param prefix The start of the new columns' names.
#' @param keep_original_cols Keep the selected variables too?
#' @param skip Skip the step when baking new data?
#' @param id A string that identifies the step.
#' @return The recipe with the step added.
#' @inherit ngca references
#' @examplesIf requireNamespace("recipes", quietly = TRUE)
#' plan <- recipes::recipe(Species ~ ., data = iris)
#' plan <- step_ngca(plan, recipes::all_numeric_predictors(), num_comp = 2)
#' trained <- recipes::prep(plan)
#' recipes::bake(trained, head(iris))
#' recipes::tidy(trained, number = 1)
#'
#' plan <- recipes::recipe(Species ~ ., data = iris)
#' plan <- step_ngca(plan, recipes::all_numeric_predictors(), groups = 3)
#' recipes::bake(recipes::prep(plan), head(iris))
#' @export
step_ngca <- function(recipe, ..., role = "predictor", trained = FALSE,
                      num_comp = NULL, groups = FALSE, options = list(),
                      res = NULL, columns = NULL, prefix = "NG",
                      keep_original_cols = FALSE, skip = FALSE,
                      id = recipes::rand_id("ngca")) {
  fixed <- intersect(names(options), c("x", "d", "k", "keep_data"))
  if (!is.list(options) || length(fixed) > 0L) {
    abort(
      "`options` must be a list, without `x`, `d`, `k` or `keep_data`. Give ",
      "the number of components as `num_comp`, and of groups as `groups`."
    )
  }
  recipes::add_step(recipe, recipes::step(
    subclass = "ngca",
    terms = rlang::enquos(...), role = role, trained = trained,
    num_comp = num_comp, groups = groups, options = options, res = res,
    columns = columns, prefix = prefix,
    keep_original_cols = keep_original_cols, skip = skip, id = id
  ))
}

# nolint start: object_name_linter. The generics are other packages'.

#' @exportS3Method recipes::prep
prep.step_ngca <- function(x, training, info = NULL, ...) {
  x$columns <- recipes::recipes_eval_select(x$terms, training, info)
  x$trained <- TRUE
  d <- if (!is.null(x$num_comp)) check_count(x$num_comp, 0L, name = "num_comp")
  x["res"] <- list(if (length(x$columns) == 0L) {
    NULL
  } else if (seeks_groups(x)) {
    fit_group_step(training[x$columns], x$groups, x$options)
  } else {
    fit_step(training[x$columns], d, x$options)
  })
  x
}

#' @exportS3Method recipes::bake
bake.step_ngca <- function(object, new_data, ...) {
  components <- colnames(step_coefficients(object))
  if (is.null(components)) {
    return(new_data)
  }
  scores <- stats::predict(object$res, new_data)
  if (!object$keep_original_cols) new_data[object$columns] <- NULL
  taken <- intersect(components, names(new_data))
  if (length(taken) > 0L) {
    abort("The data already have ", toString(taken), ". Change `prefix`.")
  }
  new_data[components] <- as.data.frame(scores)[seq_along(components)]
  new_data
}

#' @export
print.step_ngca <- function(x, width = max(20, getOption("width") - 29), ...) {
  title <- "NGCA extraction with "
  recipes::print_step(x$columns, x$terms, x$trained, title, width)
  invisible(x)
}

#' @exportS3Method generics::tidy
tidy.step_ngca <- function(x, ...) {
  if (!x$trained) {
    return(tibble::tibble(
      terms = recipes::sel2char(x$terms), value = NA_real_,
      component = NA_character_, id = x$id
    ))
  }
  long <- long_coefficients(step_coefficients(x))
  tibble::tibble(
    terms = long$term, value = long$estimate, component = long$component,
    id = x$id
  )
}

#' @exportS3Method generics::tunable
tunable.step_ngca <- function(x, ...) {
  dials <- list(
    num_comp = list(pkg = "dials", fun = "num_comp", range = c(1L, 4L)),
    groups = list(pkg = "dials", fun = "num_clusters", range = c(2L, 10L))
  )[c(TRUE, seeks_groups(x))]
  tibble::tibble(
    name = names(dials), call_info = unname(dials),
    source = "recipe", component = "step_ngca", component_id = x$id
  )
}

#' @exportS3Method generics::required_pkgs
required_pkgs.step_ngca <- function(x, ...) "ngca"

# nolint end

fit_step <- function(training, d, options) {
  tryCatch(
    do.call(ngca, c(list(quote(training), d, keep_data = FALSE), options)),
    ngca_above_rank = function(e) {
      suppressMessages(fit_step(training, e$data$rank, options))
    }
  )
}

# A step that 0.1.0 saved has no `groups`.
seeks_groups <- function(step) !is.null(step$groups) && !isFALSE(step$groups)

fit_group_step <- function(training, groups, options) {
  k <- if (!isTRUE(groups)) check_count(groups)
  arguments <- list(quote(training), k, keep_data = FALSE)
  do.call(ngca_clusters, c(arguments, options))
}

step_coefficients <- function(step) {
  coefficients <- stats::coef(step$res)
  d <- min(ncol(coefficients), step$num_comp, length(coefficients))
  if (d == 0L) {
    return(matrix(0, 0L, 0L))
  }
  coefficients <- first_columns(coefficients, d)
  colnames(coefficients) <- recipes::names0(d, step$prefix)
  coefficients
}
