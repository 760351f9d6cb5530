#' Non-Gaussian component analysis
#'
#' Finds the subspace in which the data are not Gaussian (clusters, skewness,
#' heavy tails, curves) and sets aside the Gaussian rest.
#'
#' The model is that some \eqn{d} linear combinations \eqn{W'x} of the \eqn{p}
#' variables have any non-Gaussian law, and that the other \eqn{p - d} are
#' Gaussian and independent of them. The covariance must be finite. The data may
#' be a series, or have subjects or weights; see [ngca-design]. They are
#' whitened first, so units do not matter.
#'
#' @section Axes, order and signs:
#' The model fixes only the span of \eqn{W}. Inside it, a rule on the scores
#' \eqn{v} picks the components, so that the order of the columns has no
#' effect on them, nor that of the rows unless they are a series:
#'
#' * The scores are white: mean 0 and covariance \eqn{I}, with divisor \eqn{n}.
#' * The axes are as independent as they can be. They climb the sum of the
#'   components' negentropies, each from its own estimated density.
#' * If that would cost the most non-Gaussian direction over 3% of its
#'   negentropy, and more than chance explains, that direction stays an axis. So
#'   a larger `d` does not hide what `d = 1` shows.
#' * A row that makes over three quarters of the variance in its own direction
#'   gets that axis.
#' * They run from the largest negentropy (the most non-Gaussian) to the least,
#'   except that components which depend on each other, such as the two of a
#'   ring, stay side by side at the place of the largest. Two are linked if they
#'   share over about 0.02 nats, beyond chance; among many dependent
#'   components, over as much as 0.15.
#' * Each has a positive sample skewness. If that is exactly zero, the variable
#'   most correlated with the component is positively correlated with it.
#'
#' @section Data:
#' Columns must be numeric or logical, and finite or missing. Constant columns
#' get zero weight, and collinear data are fitted inside their span, each with a
#' message. A direction counts as collinear when it varies no more than the
#' rounding of the numbers can explain, also to single precision, or by under
#' `1e-9` of their spread. SPSS's declared missing values are missing. A sparse
#' `Matrix` is made dense, and may have at most `1e9` cells.
#'
#' @section Large data:
#' The data are read in place. From about 20,000 rows the default method
#' searches a subsample, takes Newton steps on all the rows, and looks in all of
#' them for signals too weak for the subsample. The rule above then uses the
#' subsample's scores, and leaves such weak components on their own axes. With
#' over 8 components the axes also use all the rows. Method
#' `"chf"` fits at most a million rows and the others 100,000; past that they
#' take an even subsample, and `print()` says so.
#'
#' A fit takes at most 2,000 variables. With `rank`, either the rows or the
#' variables must number at most 5,000. In interactive sessions a fit that has
#' run for two seconds reports its passes; `options(ngca.progress = TRUE)` or
#' `FALSE` turns that on or off everywhere.
#'
#' @section Rounded and repeated values:
#' The lattice that rounding leaves is not taken for signal. If the scores
#' resolve the lattice of variables whose step is under 1.5 standard deviations,
#' the subspace is estimated again with Gaussian noise of about half a step
#' added to a copy of them, without random numbers. Data in which most
#' directions are plainly not Gaussian get that noise at once. Coarser
#' variables, such as 0/1 columns, are signal.
#'
#' Copies of a row, as a join or a resample makes them, keep their weight in the
#' estimate but add no evidence. Errors count a row and its \eqn{m} copies as
#' one observation of weight \eqn{m}, so they are those of \eqn{(\sum m)^2 /
#' \sum m^2} rows. Coarse data also tie by chance, and such rows stay separate
#' observations: ties count as copies only when they are over four times as many
#' as the near-ties among distinct rows predict.
#'
#' @param x A numeric matrix (also a `ts` or a `Matrix`) or data frame, with a
#'   row for each observation.
#' @param d The number of components, from 0 to the rank of the data. By default
#'   it is that of `start`, or is chosen from the data as by [ngca_dim()].
#' @param method The estimator: `"efficient"`, `"chf"`, `"cumulant"`,
#'   `"hessian"`, `"mipp"`, `"imak"`, `"sngca"` or `"sdp"`.
#' @param ... Settings of the method, such as `max_iter`, the iteration limit.
#'   The formula method also takes the other arguments of the default one.
#' @param center,cov A known mean and covariance. Give both or neither; by
#'   default both are estimated.
#' @param start A basis with a row for each variable, or an earlier fit, to
#'   start from.
#' @param rank Fit inside this many leading principal components of the
#'   unscaled variables. This allows more variables than rows.
#' @param sparse Whether to look for a signal on few variables, and give the
#'   others zero weight. This too allows more variables than rows; see
#'   [ngca-sparse].
#' @param weights Sampling weights: a vector, or the name of a column.
#' @param id The subject or cluster of each row: a vector, or the name of a
#'   column.
#' @param serial Whether the rows are a series. By default that is detected.
#' @param adjust Covariates to take out first: a formula over the columns, such
#'   as `~ batch + age`, or a data frame.
#' @param na.action What to do with incomplete rows, as in [lm()].
#' @param keep_data Whether the fit keeps a reference to the data (never a
#'   copy). Use `FALSE`, or set `fit$data <- NULL`, for a small saved fit. Once
#'   a data.table has been changed in place, its old scores are refused.
#' @param threads The most threads to use; the default is the option
#'   `ngca.threads`, else `OMP_NUM_THREADS`, else 2. The result does not depend
#'   on it.
#' @param formula A formula with no response, such as `~ .` or `~ log(a) + b`.
#' @param data,subset Where to find the variables, `weights`, `id` and the
#'   covariates, and which rows to use, as in [lm()].
#' @return An object of class `"ngca"`: a list that includes
#' \describe{
#'   \item{`d`, `method`, `control`}{What was fitted, and with which settings.}
#'   \item{`coefficients`, `center`}{The basis \eqn{W} and the mean.}
#'   \item{`loadings`}{The mixing matrix: each variable's regression on the
#'     scores, in its own units, which [loadings()] returns. A fit that version
#'     0.1.0 saved gets it from [ngca_upgrade()].}
#'   \item{`negentropy`}{Each component's distance from the Gaussian, in nats.}
#'   \item{`dependent`}{A number for each component. Those that are linked by
#'     dependence, directly or through others, share it.}
#'   \item{`evidence`}{Each component's evidence, and the cutoff that Gaussian
#'     noise seldom passes.}
#'   \item{`lone_rows`}{For each component, the few rows that alone make it, if
#'     any.}
#'   \item{`converged`, `iterations`}{How the estimator ended.}
#'   \item{`n`, `rank`, `na.action`}{The rows fitted, their rank, and the rows
#'     left out.}
#'   \item{`serial`, `size`}{Whether the rows were treated as a series, and
#'     their effective number.}
#' }
#' It is plain R data. A fit that was saved by an earlier version works as it
#' is, with the same scores.
#' @seealso [ngca-efficient] for the algorithm, [coef.ngca()],
#'   [predict.ngca()], [ngca_shards()]
#' @references Bean, D. M. (2014). *Non-Gaussian Component Analysis*. PhD
#'   thesis, University of California, Berkeley.
#'   <https://escholarship.org/uc/item/2s32627s>
#' @examples
#' fit <- ngca(iris[1:4], d = 1)
#' fit
#' tapply(predict(fit), iris$Species, mean)
#'
#' ngca(~ log(Volume) + log(Girth) + Height, trees, d = 1)
#' @export
ngca <- function(x, ...) UseMethod("ngca")

# nolint start: object_name_linter. `na.action` is the name that R users know.

#' @rdname ngca
#' @export
ngca.default <- function(x, d = NULL, method = "efficient", ..., center = NULL,
                         cov = NULL, start = NULL, rank = NULL, sparse = FALSE,
                         weights = NULL, id = NULL, serial = NULL,
                         adjust = NULL, na.action = getOption("na.action"),
                         keep_data = TRUE, threads = default_threads()) {
  control <- method_control(method, list(...), threads)
  whitening <- list(center = center, cov = cov, rank = rank)
  task <- new_task(d, method, control, start, whitening, sparse)
  check_flag(keep_data)
  design <- new_design(weights, id, serial, adjust)
  source <- design_source(x, design, na.action, control$threads)
  fit <- warn_unconverged(fit_source(source, task))
  if (keep_data) fit <- with_data(fit, source, control$threads)
  fit$call <- user_call(match.call(), "ngca", keep_data)
  fit
}

#' @rdname ngca
#' @export
ngca.formula <- function(formula, data, d = NULL, subset,
                         na.action = getOption("na.action"), ..., weights, id,
                         adjust = NULL) {
  if (length(formula) != 2L) {
    abort("The formula must have no response, as in `~ a + b` or `~ .`.")
  }
  rows <- if (!missing(subset)) substitute(subset)
  if (is.character(rows) && rows %in% names(estimators())) {
    abort("With a formula, the fourth argument is `subset`. Write `method = `.")
  }
  times <- if (!missing(data) && is.null(rows)) stats::tsp(data)
  data <- if (!missing(data)) formula_data(data)
  extras <- c(
    weights = if (!missing(weights)) substitute(weights),
    id = if (!missing(id)) substitute(id)
  )
  design <- formula_design(formula, data, rows, extras, adjust)
  frame <- formula_frame(design$terms, data, rows)
  fit <- ngca.default(
    term_columns(frame), d, ...,
    weights = design$weights, id = design$id, adjust = design$adjust,
    na.action = na.action
  )
  if (fit$n + length(fit$na.action) == nrow(frame)) fit$tsp <- times
  keep_data <- !is.null(fit[["data"]])
  terms <- prediction_terms(frame, names(data))
  fit$terms <- if (keep_data) terms else without_environment(terms)
  fit$call <- user_call(match.call(), "ngca", keep_data)
  fit
}

# nolint end

# do.call() puts values into a call where their names would be.
user_call <- function(call, name, keep_data = TRUE) {
  call[[1L]] <- as.name(name)
  as.call(lapply(call, function(part) {
    if (keep_data) {
      part
    } else if (is.language(part)) {
      `attributes<-`(part, NULL)
    } else if (is.function(part) || utils::object.size(part) > 1e4) {
      quote(not_kept)
    } else {
      part
    }
  }))
}
