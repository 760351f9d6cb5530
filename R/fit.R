# The fit: plain R data, so that it can be saved and read anywhere.

fit_format <- 2L
kept_sample_size <- 4000L

new_fit <- function(estimate, axes, source, sample, selection, task) {
  basis <- estimate$basis %*% axes$rotation
  names <- component_names(ncol(basis))
  coefficients <- sample$whitening$whitener %*% basis
  colnames(coefficients) <- names(axes$negentropy) <- names
  evidence <- (if (is.null(selection)) estimate else selection)$evidence
  stopifnot(all_finite(coefficients), NROW(evidence) >= ncol(basis))
  size <- min(sample$design$size, sample$size)
  turns <- axes_equations(estimate, axes, sample, size)
  sampled <-
    fit_design(source, sample, estimate, basis, turns, task$control$threads)
  design <- sampled$design
  if (!is.null(estimate$covariance)) {
    estimate$covariance <- estimate$covariance * (sample$size / size)
  }
  structure(class = "ngca", c(
    list(
      d = ncol(basis), coefficients = coefficients, basis = basis,
      negentropy = axes$negentropy, evidence = evidence,
      dependent = stats::setNames(axes$group, names),
      lone_rows = stats::setNames(axes$lone_rows, names),
      loadings = mixing_matrix(sample$whitening, basis),
      axes_errors = axes_errors(
        turns, sampled$turns, size, sample$whitening$moments_known
      ),
      n_omitted = source$n_omitted, size = size, design = design,
      serial = isTRUE(design$serial), adjustment = source$adjustment,
      n_distinct = if (sample$complete) {
        sample$n
      } else {
        min(sample$copies$distinct, source$n)
      },
      sample = kept_sample(sample), sparse = selection$record,
      na.action = source$na.action, data = NULL, format_version = fit_format
    ),
    task[c("method", "control", "d_chosen")],
    estimate[c(
      "converged", "iterations", "details", "frame", "covariance", "score",
      "n_used"
    )],
    sample$whitening
  ))
}

# `sampling` has the weights, ids and covariates of the complete rows.
# data.table changes columns in place, also those that it shares with a plain
# data frame, so their checksums are kept.
with_data <- function(fit, table, threads) {
  scored <- if (is.null(table$scored)) table else table$scored
  fit$data <- table$data
  fit$checksums <- if (is.data.frame(table$data)) {
    column_checksums(scored, threads)
  }
  fit$sampling <- table$scored[c("n", "weights", "units", "frame")]
  fit
}

warn_unconverged <- function(fit) {
  if (!fit$converged) {
    warn(
      "Method \"", fit$method, "\" did not converge in ",
      counted(fit$iterations, "iteration"), ". Raise `max_iter`.",
      class = "ngca_not_converged"
    )
  }
  fit
}

component_names <- function(d, prefix = "NG") {
  paste0(prefix, seq_len(d), recycle0 = TRUE)
}

# A bounded share of the sample, put back in the data's order, with attributes
# `weights` and `rows`. Rows of shards have no numbers of their own.
kept_sample <- function(sample) {
  kept <- even_positions(sample$n, kept_sample_size)
  numbered <- is.null(sample$shard)
  if (numbered) kept <- kept[order(sample$rows[kept], method = "radix")]
  structure(
    sample$y[kept, , drop = FALSE],
    rows = if (numbered) sample$rows[kept], weights = sample$weights[kept]
  )
}

# The table of the rows that were fitted, and of those with zero weight.
fitted_table <- function(fit) {
  data <- fit[["data"]]
  if (is.null(data)) {
    abort(
      "This needs all the rows, and the fit does not hold them: it was made ",
      "from shards, or its data were dropped. Pass the rows as `newdata` ",
      "where that is allowed, or fit with `keep_data = TRUE`.",
      class = "ngca_no_data"
    )
  }
  table <- variables_table(fit, data, "fit$data")
  n <- max(fit$sampling$n, fit$n)
  if (table$n > n && !is.null(fit$na.action)) {
    table <- table_rows(table, seq_len(table$n)[-fit$na.action])
  }
  changed <- table$n != n ||
    !is.null(fit$checksums) && any(column_checksums(table) != fit$checksums)
  if (changed) {
    abort(
      "The data have been changed or reordered in place since the fit was ",
      "made. Pass them as `newdata` where that is allowed, or fit again.",
      class = "ngca_data_changed"
    )
  }
  table$frame <- fit$sampling$frame
  if (is.null(fit$adjustment)) table else adjust_table(table, fit$adjustment)
}

variables_table <- function(fit, data, name) {
  wanted <- names(fit$center)
  match_table(as_table(data, name, wanted), wanted, length(fit$center), name)
}

sample_is_whole <- function(fit) {
  is.null(fit$design) && is.null(fit$adjustment) &&
    nrow(fit$sample) == fit$n_distinct
}

# All the distinct rows, whitened, with the attributes `weights`, `units` (of
# sampling) and `covariates` where they have them.
all_rows <- function(fit) {
  if (sample_is_whole(fit)) {
    return(fit$sample)
  }
  table <- fitted_table(fit)
  table[c("weights", "units")] <- list(fit$sampling$weights, fit$sampling$units)
  if (table$n > fit$n) table <- table_rows(table, which(table$weights > 0))
  ids <- if (isTRUE(fit$design$subjects > 0L)) unique(table$units)
  table <- number_rows(table, if (isTRUE(fit$design$weighted)) 1, ids)
  dependent <- fit$serial || !is.null(ids)
  if (fit$n_distinct < fit$n && !dependent) {
    runs <- row_runs(table, fit, radial_sums(table, fit, 1L)$norms)
    weights <- run_sums(table$weights[runs$order], runs$counts)
    table <- table_rows(table, runs$order[cumsum(runs$counts)])
    table$weights <- weights
  }
  structure(map_rows(table, fit$center, fit$whitener),
    weights = table$weights, covariates = table$covariates,
    units = if (dependent) sampling_units(table, fit$design, fit$n)
  )
}

#' The basis of a fit
#'
#' The weights that turn centred variables into white scores.
#'
#' With covariance \eqn{S} (divisor \eqn{n}), the signal basis \eqn{W} and the
#' Gaussian basis \eqn{W_0} satisfy \eqn{W' S W = I}, \eqn{W_0' S W_0 = I} and
#' \eqn{W' S W_0 = 0}. See [ngca()] for the axes, order and signs of \eqn{W}.
#' The axes of \eqn{W_0} have no meaning of their own.
#'
#' @param object A fit from [ngca()].
#' @param part `"signal"` or `"gaussian"`.
#' @param ... Not used.
#' @return `coef()` gives a matrix with a row for each variable, and `d` columns
#'   for the signal or `rank - d` for the Gaussian part. `nobs()` gives the
#'   number of rows that were fitted.
#' @inherit ngca references
#' @examples
#' fit <- ngca(iris[1:4], d = 1)
#' coef(fit)
#' coef(fit, part = "gaussian")
#' @importFrom stats coef nobs
#' @export
coef.ngca <- function(object, part = "signal", ...) {
  object <- current_fit(object)
  check_no_dots(...)
  if (check_choice(part, c("signal", "gaussian")) == "signal") {
    return(object$coefficients)
  }
  basis <- object$whitener %*% complement(object$basis)
  colnames(basis) <- component_names(ncol(basis), "G")
  basis
}

#' @rdname coef.ngca
#' @export
nobs.ngca <- function(object, ...) object$n

# `complete` is what stats' own functions pass to any coef() method.
check_no_dots <- function(..., complete) {
  if (...length() > 0L) {
    allowed <- setdiff(names(formals(sys.function(-1L))), "...")
    given <- names(substitute(list(...)))[-1L]
    abort(
      "Unknown argument ", toString(paste0("`", given, "`")),
      ". The arguments are ", toString(allowed), "."
    )
  }
}
