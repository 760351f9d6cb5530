# The fit: plain R data, so that it can be saved and read anywhere.

fit_format <- 1L
kept_sample_size <- 4000L

# `estimate` is an estimator's result, with its `evidence` and what with_rows()
# adds to it.
new_fit <- function(estimate, source, whitening, task) {
  axes <- orient_scores(
    estimate$scores, crossprod(estimate$basis, correlations(whitening)),
    estimate$turnable
  )
  basis <- estimate$basis %*% axes$rotation
  names <- component_names(ncol(basis))
  coefficients <- whitening$whitener %*% basis
  lone <- lone_rows(estimate, axes$rotation, source)
  colnames(coefficients) <- names(axes$negentropy) <- names(lone) <- names
  structure(class = "ngca", c(
    list(
      d = ncol(basis), d_chosen = is.null(task$d) && is.null(task$start),
      coefficients = coefficients, basis = basis, negentropy = axes$negentropy,
      lone_rows = lone, n_omitted = source$n_omitted, data = NULL,
      format_version = fit_format
    ),
    task[c("method", "control")],
    estimate[
      c("converged", "iterations", "details", "evidence", "sample", "n_used")
    ],
    whitening[c("center", "whitener", "colourer", "rank", "n", "known")]
  ))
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

# Of the whitened coordinates with the variables; 0 for a constant one.
correlations <- function(whitening) {
  colourer <- whitening$colourer
  size <- colSums(abs(colourer)) + .Machine$double.xmin
  colourer <- colourer / rep(size, each = nrow(colourer))
  colourer / rep(sqrt(colSums(colourer^2)) + 1e-300, each = nrow(colourer))
}

# `count` positions spread evenly over 1 to n, or all of them.
even_positions <- function(n, count) {
  if (n <= count) {
    return(seq_len(n))
  }
  ceiling((seq_len(count) - 0.5) * (n / count))
}

# A bounded share of rows that are sorted by length, put back in the data's
# order. Rows of shards have no numbers of their own.
kept_sample <- function(y, rows, shard) {
  kept <- even_positions(nrow(y), kept_sample_size)
  if (!is.null(shard)) {
    return(y[kept, , drop = FALSE])
  }
  kept <- kept[order(rows[kept], method = "radix")]
  structure(y[kept, , drop = FALSE], rows = rows[kept])
}

check_format <- function(fit) {
  if (!identical(fit$format_version, fit_format)) {
    abort("This fit was saved by another version of ngca. Fit it again.")
  }
}

# The table of the rows that were fitted.
fitted_table <- function(fit) {
  check_format(fit)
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
  if (table$n > fit$n && !is.null(fit$na.action)) {
    table <- table_rows(table, seq_len(table$n)[-fit$na.action])
  }
  if (table$n != fit$n) {
    abort("The data have changed since the fit was made.")
  }
  table
}

variables_table <- function(fit, data, name) {
  wanted <- names(fit$center)
  match_table(as_table(data, name, wanted), wanted, length(fit$center), name)
}

whitened_rows <- function(fit) {
  map_rows(fitted_table(fit), fit$center, fit$whitener)
}

# Attribute "rows" says which of the fitted rows these are.
sample_rows <- function(fit) {
  check_format(fit)
  fit$sample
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
  check_format(object)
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
    abort(
      "Unknown argument ", toString(paste0("`", names(list(...)), "`")),
      ". The arguments are ", toString(allowed), "."
    )
  }
}
