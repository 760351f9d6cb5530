# Which of the user's columns are numbers, and what those numbers are.

# Classes whose storage is their values, so that C may read it in place.
plain_classes <- c(
  "matrix", "array", "numeric", "integer", "AsIs", "ts", "mts", "zoo", "xts",
  "table", "xtabs", "units", "poly", "basis", "bs", "ns"
)

# A `dist` holds pairs of rows, and a double cannot hold every `integer64`. Bits
# are packed, and only their own package can read them.
is_numeric_column <- function(x) {
  (is.numeric(x) || is.logical(x)) && length(dim(x)) <= 2L &&
    !inherits(x, c("dist", "integer64")) &&
    (!inherits(x, "booltype") || isNamespaceLoaded("bit"))
}

# Other classes are asked for their values. SPSS's codes for missing values are
# read from the attributes, as a saved data set does not load their methods.
column_values <- function(x) {
  if (all(oldClass(x) %in% plain_classes)) {
    return(x)
  }
  values <- as.double(x)
  codes <- c(attr(x, "na_range"), Inf, -Inf)
  values[c(which(is.na(x)), which(values %in% attr(x, "na_values")))] <- NA
  values[values >= codes[[1L]] & values <= codes[[2L]]] <- NA
  structure(values, dim = dim(x), dimnames = dimnames(x))
}

# Whitening fills in the zeros of a sparse matrix. This many cells are 8 GB.
most_filled_cells <- 1e9

dense_matrix <- function(x) {
  if (inherits(x, "sparseMatrix") && prod(dim(x)) > most_filled_cells) {
    abort(
      "A sparse matrix is made dense, so it may have at most ",
      counted(most_filled_cells, "cell"), ", not ", nrow(x), " by ", ncol(x),
      ". Use fewer columns, or pass blocks of rows to ngca_shards().",
      class = "ngca_too_large"
    )
  }
  if (inherits(x, "Matrix")) as.matrix(x) else x
}

# One error for all that is wrong, so that the user need not come back.
refuse_columns <- function(parts) {
  bad <- which(!vapply(parts, is_numeric_column, NA))
  if (length(bad) == 0L) {
    return(invisible())
  }
  kinds <- paste0(" (", vapply(parts[bad], function(x) class(x)[1L], ""), ")")
  infinite <- which(vapply(parts, function(x) {
    is_numeric_column(x) && any(is.infinite(x))
  }, NA))
  abort(
    "Every column must be numeric or logical. Drop or recode ",
    describe_columns(names(parts), bad, notes = kinds), ".",
    if (length(infinite) > 0L) {
      paste("", describe_infinite(names(parts), infinite))
    },
    class = "ngca_bad_columns"
  )
}
