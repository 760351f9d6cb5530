#' Series, subjects, weights and covariates
#'
#' How [ngca()], [ngca_dim()], [ngca_shards()] and the inference allow for rows
#' as they were sampled.
#'
#' With a formula, `weights`, `id` and the covariates are looked up in `data`,
#' and follow `subset` and `na.action`. For shards they name columns. A column
#' that is used in one of these ways is not a variable.
#'
#' @section Series:
#' Rows are treated as a series if `serial = TRUE`, or by default if some
#' differences between rows are much smaller at one short lag than at another,
#' or at a season of up to 400 rows. That tells a series from a table that is
#' sorted by a group or by a column. A `ts` need only be autocorrelated. A
#' smooth source under much white noise can pass for a trend, so give `serial =
#' TRUE` where you know it. Shards are consecutive stretches, and with `id` each
#' subject is its own series.
#'
#' A direction with autocorrelations \eqn{\rho_k} is judged as if it had
#' \eqn{n / \sum_k \rho_k^3} rows (\eqn{\rho_k^4} if that sum is larger). The
#' residuals of one autoregression for all columns follow the same model, and
#' can add components to those.
#'
#' @section Subjects:
#' A direction is judged as if it had \eqn{n / \{1 + (m - 1) r\}} rows, for
#' subjects of \eqn{m} rows and the correlation \eqn{r} of its third and fourth
#' Hermite terms within them.
#'
#' @section Weights:
#' They are sampling weights, so their scale has no effect. A row of weight zero
#' is left out of the fit, and still gets its scores. Errors are those of
#' drawing rows, or subjects, with replacement. If your weights count identical
#' observations of coarse data, repeat the rows instead:
#' `x[rep(seq_along(counts), counts), ]`.
#'
#' @section Covariates:
#' The fit is that of the residuals from a linear model of each variable, plus
#' its mean, and [fitted()] and [residuals()] split those. New rows must hold
#' the covariates as columns. The errors and tests lose a degree of freedom for
#' each coefficient, and the bootstrap adjusts each resample afresh.
#'
#' @section Errors:
#' The default method sums each row's influence within units: subjects, blocks
#' of a series, or rows. Its sandwich covariance is that of the units, with
#' Satterthwaite's degrees of freedom, and its default region is Wald's. The
#' bootstrap draws the same units, and is the default for the other methods.
#' `type = "model"` only scales the errors to the effective number of rows. The
#' errors of the axes come from the same units, for every method and type.
#'
#' [ngca_test()], exact regions and [ngca_gaussian_test()] need independent rows
#' of equal weight, and refuse others. `sparse = TRUE` and
#' `ngca_dim(method = "cutoff")` take rows of a series far enough apart to be
#' independent, and refuse `weights` and `id`.
#'
#' @inherit ngca references
#' @seealso `vignette("design", "ngca")`
#' @examples
#' ngca(Seatbelts[, 2:6], adjust = data.frame(month = factor(cycle(Seatbelts))))
#' ngca(~ log(conc) + uptake, CO2, id = Plant, adjust = ~Type)
#' @name ngca-design
NULL

# `weights` and `id` are vectors or the names of columns, and `adjust` is a data
# frame or a formula over the columns. The `columns` so used are not variables.
new_design <- function(weights = NULL, id = NULL, serial = NULL,
                       adjust = NULL) {
  if (!is.null(serial)) check_flag(serial)
  if (is.character(adjust) && length(adjust) > 0L) {
    terms <- Reduce(function(a, b) call("+", a, b), lapply(adjust, as.name))
    adjust <- stats::as.formula(call("~", terms), baseenv())
  }
  one_sided <- inherits(adjust, "formula") && length(adjust) == 2L
  if (!is.null(adjust) && !one_sided && !is.data.frame(adjust)) {
    abort("`adjust` must be a data frame, or a formula such as `~ batch`.")
  }
  if (length(adjust) == 0L) adjust <- NULL
  list(weights = weights, id = id, serial = serial, adjust = adjust)
}

is_column_name <- function(x) is.character(x) && length(x) == 1L

# The complete table of `x`, with the `weights` and `units` as they were given,
# and the model `frame` of the covariates. `scored` is the same table before
# rows of weight zero left it.
open_designed <- function(x, design, na_action, threads, name = "x") {
  given <- Filter(Negate(is.null), design[c("weights", "id", "adjust")])
  if (length(given) == 0L) {
    return(open_table(x, na_action, threads, name))
  }
  x <- dense_matrix(x)
  extras <- Map(design_values, given, names(given), list(x))
  used <- unlist(Map(design_columns, given, extras, list(x)))
  table <- as_table(x, name, setdiff(colnames(x), used))
  taken <- which(table$names %in% used)
  table <- table_columns(table, setdiff(seq_along(table$columns), taken))
  table <- complete_with(table, extras, na_action, threads)
  if (!is.null(table$rows)) extras <- lapply(extras, take_rows, table$rows)
  if (any(extras$weights < 0 | extras$weights == Inf)) {
    abort("`weights` must be finite, and not negative.")
  }
  table[c("weights", "units", "frame", "may_repeat", "started")] <- list(
    extras$weights, extras$id, extras$adjust, is.null(design$id),
    proc.time()[["elapsed"]]
  )
  table$scored <- table
  if (any(extras$weights == 0)) {
    kept <- which(extras$weights > 0)
    table["frame"] <- list(take_rows(table$frame, kept))
    table <- scan_table(table_rows(table, kept), threads)
  }
  table
}

design_values <- function(value, argument, x) {
  if (is_column_name(value)) {
    value <- named_columns(x, value, argument)
  } else if (inherits(value, "formula")) {
    elsewhere <- vapply(all.vars(value), exists, NA, environment(value))
    wanted <- all.vars(value)[!elsewhere | all.vars(value) %in% colnames(x)]
    value <- covariate_frame(value, named_columns(x, wanted, argument))
  } else if (argument == "adjust" && is.null(attr(value, "terms"))) {
    everything <- stats::as.formula("~ .", baseenv())
    value <- covariate_frame(everything, formula_data(value))
  }
  if (NROW(value) != NROW(x) || (argument != "adjust" && NCOL(value) != 1L)) {
    abort(
      "`", argument, "` must have a value for each of the ", NROW(x), " rows."
    )
  }
  if (argument == "adjust") value else design_vector(value, argument)
}

named_columns <- function(x, wanted, argument) {
  lacking <- which(!wanted %in% colnames(x))
  if (length(lacking) > 0L) {
    abort(
      "The data lack ", describe_columns(wanted, lacking), " for `", argument,
      "`."
    )
  }
  if (!is.data.frame(x)) {
    return(formula_data(x[, wanted, drop = FALSE]))
  }
  formula_data(list2DF(unclass(x)[wanted], nrow(x)))
}

design_vector <- function(value, argument) {
  if (is.data.frame(value)) value <- value[[1L]]
  if (is_numeric_column(value)) {
    return(as.double(column_values(value)))
  }
  if (argument == "weights" || !is.atomic(value)) {
    abort("`", argument, "` cannot be of class ", class(value)[[1L]], ".")
  }
  as.character(value)
}

# The columns of `x` that an argument names, or that it is a copy of.
design_columns <- function(value, values, x) {
  if (is_column_name(value)) {
    return(value)
  }
  if (!is.data.frame(values)) {
    return(if (is.data.frame(x)) names(x)[vapply(x, identical, NA, value)])
  }
  used <- intersect(all.vars(attr(values, "terms")), colnames(x))
  own <- intersect(used, names(values))
  same <- all.equal(c(named_columns(x, own, "adjust")), c(values[own]))
  if (length(own) > 0L && !isTRUE(same)) {
    abort("`adjust` and `x` have different columns of one name. Rename them.")
  }
  used
}

# What a table adds to the design of its source.
design_summary <- function(table) {
  weights <- table$weights
  ids <- unique(table$units)
  frame <- table$scored$frame
  list(
    mass = source_mass(table), range = if (length(weights)) range(weights),
    ids = ids, levels = frame_levels(frame), terms = attr(frame, "terms"),
    unit_masses = if (length(ids) > 0L) {
      sums_by_code(weights, match(table$units, ids))
    }
  )
}

# The source with weights of mean 1, subjects numbered in the order of their
# ids, and covariates taken out. Its `design` says what the evidence and the
# errors must allow for.
with_design <- function(source, design, summaries, threads) {
  scale <- source$n / add_parts(summaries, "mass")
  weighted <- length(unique(join_parts(summaries, "range"))) > 1L
  listed <- join_parts(summaries, "ids")
  ids <- if (length(listed) > 0L) sort(unique(listed), method = "radix")
  if (length(ids) == source$n) ids <- NULL
  if (length(ids) == 1L && !isTRUE(design$serial)) {
    abort("`id` must name at least two subjects, unless `serial = TRUE`.")
  }
  masses <- if (!is.null(ids)) {
    sums_by_code(join_parts(summaries, "unit_masses"), match(listed, ids))
  }
  source$design <- new_source_design(
    design$serial, weighted, length(ids), sum((scale * masses)^2) / source$n,
    isTRUE(design$timed)
  )
  source <- transform_source(source, number_rows, if (weighted) scale, ids)
  if (is.null(design$adjust)) source else adjusted(source, summaries, threads)
}

sums_by_code <- function(x, codes) {
  run_sums(if (!is.null(x)) x[order(codes, method = "radix")], tabulate(codes))
}

number_rows <- function(table, scale, ids) {
  table["weights"] <- list(if (!is.null(scale)) scale * table$weights)
  table["units"] <- list(if (!is.null(ids)) match(table$units, ids))
  table
}

# The user's rows, as a source with its design.
design_source <- function(x, design, na_action, threads) {
  design$timed <- inherits(x, c("ts", "zoo"))
  table <- open_designed(x, design, na_action, threads)
  if (table$n == 0L && isTRUE(table$scored$n > 0L)) {
    abort("`weights` are all zero.")
  }
  check_not_empty(table, length(table$columns))
  with_design(table, design, list(design_summary(table)), threads)
}

# Stops if a fit or a source has one of the named parts of a design.
refuse_design <- function(design, what, parts = c("weights", "id", "serial")) {
  present <- c(
    weights = isTRUE(design$weighted), id = isTRUE(design$subjects > 0L),
    serial = isTRUE(design$serial)
  )[parts]
  if (any(present)) {
    part <- parts[present][[1L]]
    abort(
      what, " cannot allow for ", switch(part,
        serial = "a series. If the rows are independent, use `serial = FALSE`.",
        paste0("`", part, "`.")
      ),
      class = "ngca_design"
    )
  }
}

describe_design <- function(fit) {
  design <- fit$design
  parts <- c(
    if (fit$serial) "were treated as a series",
    if (isTRUE(design$subjects > 0L)) {
      paste("come from", counted(design$subjects, "subject"))
    },
    if (isTRUE(design$weighted)) "are weighted"
  )
  c(
    if (!is.null(fit$adjustment)) {
      covariates <- attr(fit$adjustment$terms, "term.labels")
      paste0("Adjusted for ", list_some(covariates, 6L), ".")
    },
    if (length(parts) > 0L) {
      paste0(
        "The rows ", paste(parts, collapse = " and "), ". The effective ",
        "number of rows is about ",
        format(signif(fit$size, 2L), big.mark = ",", scientific = FALSE), "."
      )
    }
  )
}
