# The formula interface: a model frame becomes a data frame of its terms.

# Incomplete rows stay, so that the columns are not copied here.
formula_frame <- function(formula, data, subset = NULL) {
  blank <- which(!nzchar(names(data)))
  if ("." %in% all.vars(formula) && length(blank) > 0L) {
    abort("Name or drop ", describe_columns(names(data), blank), " of `data`.")
  }
  eval(bquote(
    stats::model.frame(formula, data, subset = .(subset), na.action = NULL)
  ))
}

# The design's values in the chosen `rows`, looked up as lm() looks up its
# weights, and the formula's `terms`, whose dot leaves out the columns so used.
formula_design <- function(formula, data, rows, extras, adjust) {
  if (length(extras) == 0L && is.null(adjust)) {
    return(list(terms = formula))
  }
  extras <- lapply(extras, function(x) {
    one_sided <- is.call(x) && identical(x[[1L]], quote(`~`))
    if (is_column_name(x)) as.name(x) else if (one_sided) x[[2L]] else x
  })
  values <- lapply(extras, eval, data, environment(formula))
  adjust <- new_design(adjust = adjust)$adjust
  used <- unlist(lapply(extras, all.vars))
  if (inherits(adjust, "formula")) {
    used <- c(used, all.vars(adjust))
    adjust <- covariate_frame(adjust, data)
  }
  design <- c(values, list(adjust = adjust))
  if (!is.null(rows)) {
    at <- eval(rows, data, environment(formula))
    if (is.character(at)) at <- match(at, rownames(data))
    design <- lapply(design, take_rows, at)
  }
  if ("." %in% all.vars(formula) && is.list(data)) {
    formula <- stats::terms(formula, data = data[!names(data) %in% used])
  }
  c(design, list(terms = formula))
}

take_rows <- function(x, rows) {
  if (is.null(dim(x))) x[rows] else x[rows, , drop = FALSE]
}

# A term such as log(a) must see the values of `a`, not their storage.
formula_data <- function(data) {
  if (is.matrix(data) || inherits(data, "Matrix")) {
    return(as.data.frame(as.matrix(dense_matrix(data))))
  }
  if (!is.list(data) && !is.environment(data) && !is.null(data)) {
    abort("`data` must be a data frame or a matrix. Is `d = ` missing?")
  }
  if (is.list(data)) {
    columns <- unclass(data)
    numeric <- vapply(columns, is_numeric_column, NA)
    columns[numeric] <- lapply(columns[numeric], column_values)
    data <- structure(columns, class = if (is.data.frame(data)) "data.frame")
  }
  data
}

term_columns <- function(frame) {
  terms <- attr(frame, "terms")
  order <- attr(terms, "order")
  if (length(order) == 0L) {
    abort("The formula names no variables.")
  }
  uses <- attr(terms, "factors") > 0L
  variables <- unclass(frame)[seq_len(nrow(uses))]
  refuse_columns(variables[rowSums(uses) > 0L])
  columns <- lapply(seq_along(order), function(j) {
    Reduce(interact, variables[uses[, j]])
  })
  names(columns) <- apply(uses, 2L, function(term) {
    paste(names(variables)[term], collapse = ":")
  })
  # model.frame() makes automatic row names explicit, which would cost a string
  # for each row of the scores.
  rows <- .row_names_info(frame, 0L)
  if (is.integer(rows) && anyNA(rows)) {
    rows <- .set_row_names(nrow(frame))
  }
  structure(columns, class = "data.frame", row.names = rows)
}

interact <- function(a, b) {
  left <- rep(seq_len(NCOL(a)), NCOL(b))
  right <- rep(seq_len(NCOL(b)), each = NCOL(a))
  storage.mode(a) <- "double"
  unname(as.matrix(a)[, left, drop = FALSE] * as.matrix(b)[, right])
}

# Variables that the formula only subtracts are not needed again. `from_data`
# records which names came from the data, lest a stray object stand in for one.
prediction_terms <- function(frame, data_names) {
  terms <- attr(frame, "terms")
  used <- rowSums(attr(terms, "factors")) > 0L
  for (part in c("variables", "predvars")) {
    attr(terms, part) <- attr(terms, part)[c(TRUE, used)]
  }
  attr(terms, "factors") <- attr(terms, "factors")[used, , drop = FALSE]
  attr(terms, "offset") <- NULL
  needed <- all.vars(attr(terms, "variables"))
  attr(terms, "from_data") <- intersect(needed, data_names)
  terms
}

# A function's frame may hold the data, and would be saved with the terms. Plain
# columns have no need of it.
without_environment <- function(terms) {
  variables <- as.list(attr(terms, "variables"))[-1L]
  plain <- all(vapply(variables, is.name, NA))
  if (plain && length(variables) == length(attr(terms, "from_data"))) {
    environment(terms) <- topenv(environment(terms))
  }
  terms
}

new_term_columns <- function(terms, newdata) {
  newdata <- formula_data(newdata)
  needed <- attr(terms, "from_data")
  match_variables(
    needed, length(needed), names(newdata), length(needed), "newdata"
  )
  if (is.data.frame(newdata) && length(needed) == 0L) {
    # The fit took its variables from the formula's environment.
    used <- all.vars(attr(terms, "variables"))
    if (!any(used %in% names(newdata))) {
      abort("`newdata` lacks ", describe_columns(used, seq_along(used)), ".")
    }
  }
  term_columns(formula_frame(terms, newdata))
}
