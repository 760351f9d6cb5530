# A table is a view of the user's data that C reads in place: `parts` (numeric
# vectors and matrices), the `columns` and `rows` in use, and their count `n`.
# Without `rows`, they are the n that follow the `skipped` ones.

new_table <- function(parts, n, names, p = length(names), data = NULL) {
  list(
    parts = parts, columns = seq_len(p), rows = NULL, n = n, names = names,
    data = data, skipped = 0L, rows_before = 0, n_omitted = 0L
  )
}

is_numeric_column <- function(x) {
  (is.numeric(x) || is.logical(x)) && !inherits(x, "integer64") &&
    length(dim(x)) <= 2L
}

# With `wanted`, a data frame's other columns may be of any type.
as_table <- function(x, name = "x", wanted = NULL) {
  if (is.data.frame(x)) {
    return(frame_table(x, wanted))
  }
  if (inherits(x, "Matrix")) {
    x <- as.matrix(x)
  }
  if (!is_numeric_column(x)) {
    kind <- if (is.matrix(x)) paste(typeof(x), "matrix") else class(x)[1L]
    abort(
      "`", name, "` must be a numeric matrix or data frame, not ", kind, "."
    )
  }
  new_table(list(x), NROW(x), if (is.matrix(x)) colnames(x), NCOL(x), x)
}

frame_table <- function(x, wanted = NULL) {
  parts <- unclass(x)
  usable <- vapply(parts, is_numeric_column, NA)
  refuse_columns(if (is.null(wanted)) parts else parts[names(x) %in% wanted])
  parts <- parts[usable]
  if (any(vapply(parts, NROW, 0L) != nrow(x))) {
    abort("The columns of the data frame differ in length.")
  }
  p <- sum(vapply(parts, NCOL, 0L))
  new_table(parts, nrow(x), part_names(parts), p, x)
}

# One error for all that is wrong, so that the user need not come back.
refuse_columns <- function(parts) {
  usable <- vapply(parts, is_numeric_column, NA)
  if (all(usable)) {
    return(invisible())
  }
  kinds <- vapply(parts[!usable], function(part) class(part)[1L], "")
  infinite <- which(vapply(parts[usable], function(x) any(is.infinite(x)), NA))
  abort(
    "Every column must be numeric or logical. Drop or recode ",
    toString(paste0("`", names(kinds), "` (", kinds, ")")), ".",
    if (length(infinite) > 0L) {
      paste("", describe_infinite(names(parts)[usable], infinite))
    },
    class = "ngca_bad_columns"
  )
}

# The columns of a matrix inside a data frame are named as by model.matrix().
part_names <- function(parts) {
  names <- as.list(names(parts))
  for (j in which(vapply(parts, NCOL, 0L) != 1L)) {
    inner <- colnames(parts[[j]], do.NULL = FALSE, prefix = "")
    names[[j]] <- paste0(names[[j]], inner, recycle0 = TRUE)
  }
  unlist(names)
}

table_rows <- function(table, rows) {
  table$rows <- as.integer(data_rows(table, rows))
  table$skipped <- 0L
  table$n <- length(rows)
  table
}

# Where rows of the table lie in the user's data.
data_rows <- function(table, rows) {
  if (is.null(table$rows)) rows + table$skipped else table$rows[rows]
}

table_block <- function(table, before, count) {
  if (!is.null(table$rows)) {
    return(table_rows(table, before + seq_len(count)))
  }
  table$skipped <- table$skipped + before
  table$n <- count
  table
}

table_columns <- function(table, columns) {
  table$columns <- table$columns[columns]
  table["names"] <- list(table$names[columns])
  table
}

# A data frame's automatic row names count as none, as in as.matrix().
row_names <- function(data) {
  if (!is.data.frame(data) || .row_names_info(data) > 0L) rownames(data)
}

row_labels <- function(table, rows) {
  rows <- data_rows(table, rows)
  names <- if (length(rows) > 0L) row_names(table$data)
  if (is.null(names)) as.integer(rows) else names[rows]
}

describe_columns <- function(names, columns, most = Inf) {
  labels <- as.character(columns)
  named <- nzchar(names[columns])
  labels[named] <- paste0("`", names[columns][named], "`")
  paste(plural(length(columns), "column"), list_some(labels, most))
}

plural <- function(count, noun) paste0(noun, if (count != 1L) "s")

list_some <- function(labels, most) {
  if (length(labels) <= most) {
    return(toString(labels))
  }
  paste(toString(labels[seq_len(most)]), "and", length(labels) - most, "more")
}

# Where each of the p variables `wanted` lies among `count` named `given`: by
# name if both sides have names, and otherwise by position.
match_variables <- function(wanted, p, given, count, name) {
  if (is.null(wanted) || is.null(given) || identical(wanted, given)) {
    if (count != p) {
      abort("`", name, "` must have ", p, " variables, not ", count, ".")
    }
    return(seq_len(p))
  }
  position <- match(wanted, given)
  if (anyNA(position)) {
    abort(
      "`", name, "` lacks ", describe_columns(wanted, which(is.na(position))),
      "."
    )
  }
  repeated <- duplicated(wanted) | wanted %in% given[duplicated(given)]
  if (any(repeated)) {
    abort(
      "`", name, "` cannot be matched by name, as the name of ",
      describe_columns(wanted, which(repeated)), " is used more than once."
    )
  }
  position
}

match_table <- function(table, wanted, p, name) {
  table_columns(
    table, match_variables(wanted, p, table$names, length(table$columns), name)
  )
}

# `(x - center) %*% map`, where a vector `map` stands for a diagonal matrix.
map_rows <- function(table, center, map, threads = default_threads()) {
  .Call(C_map_rows, table, center, map, threads)
}

default_threads <- function() {
  check_count(getOption("ngca.threads", 2L), name = "options(ngca.threads)")
}
