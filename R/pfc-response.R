# The response of pfc(), and the functions of it on which x is regressed.

as_response <- function(y) {
  if (is.data.frame(y)) y <- if (ncol(y) == 1L) y[[1L]] else as.matrix(y)
  if (NCOL(y) == 1L && is.matrix(y) && !is.numeric(y)) y <- drop(y)
  if (is.null(dim(y)) && (is.character(y) || is.logical(y))) y <- factor(y)
  y
}

# A factor, or a numeric vector or matrix.
check_response <- function(y, n) {
  y <- as_response(y)
  if (!is.factor(y) && !is_numeric_column(y)) {
    abort("`y` must be a factor, or a numeric vector or matrix.")
  }
  if (NROW(y) != n) {
    abort("`y` has ", NROW(y), " values for ", n, " rows of `x`.")
  }
  if (any(is.infinite(y))) {
    abort("There are infinite values in `y`. Remove them, or set them to NA.")
  }
  y
}

response_rows <- function(response, rows) {
  if (is.matrix(response)) {
    response[rows, , drop = FALSE]
  } else {
    response[rows, drop = TRUE]
  }
}

# The span of the centred functions: its `size` r, and a function that gives
# centred rows' `coordinates` in an orthonormal basis that holds it.
response_span <- function(response, degree) {
  span <- if (is.factor(response)) {
    class_span(response)
  } else if (is.matrix(response)) {
    column_span(response)
  } else {
    column_span(response_powers(response, degree))
  }
  if (span$size < 1L) {
    abort("`y` must take at least two values in the complete rows.")
  }
  span
}

class_span <- function(classes) {
  list(size = nlevels(classes) - 1L, coordinates = function(centred) {
    rowsum(centred, classes) / sqrt(tabulate(classes))
  })
}

column_span <- function(functions) {
  factors <- qr(sweep(functions, 2L, colMeans(functions)))
  kept <- seq_len(factors$rank)
  list(size = factors$rank, coordinates = function(centred) {
    basis <- qr.Q(factors)[, kept, drop = FALSE]
    cross_product(basis, centred) * sign(diag(factors$qr)[kept])
  })
}

# Powers beyond the number of distinct values add nothing, and qr() drops them.
response_powers <- function(response, degree) {
  centred <- response - mean(response)
  outer(centred / max(abs(centred), .Machine$double.xmin), seq_len(degree), "^")
}
