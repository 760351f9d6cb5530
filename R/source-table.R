# A source gives its rows to passes. It is a table, or has `shards` that each
# give one. A table is a view of the user's `data` that C reads in place:
# `parts` (numeric vectors and matrices), and the `columns` and `rows` in use.
# Without `rows`, they are the n that follow the `skipped` ones. Each row in use
# may have `weights` (of mean 1 over the source), a subject in `units`, and
# `covariates`, whose product with `effects` is added to it. The `design` says
# how rows were sampled, and `may_repeat` asks for a search for copied rows.
new_source <- function(n, names, p = length(names), parts = NULL, data = NULL,
                       shards = NULL) {
  stopifnot(
    is.null(names) || length(names) == p, is.null(parts) || is.null(shards),
    vapply(parts, NROW, 0L) == n
  )
  list(
    n = n, names = names, columns = seq_len(p), parts = parts, data = data,
    rows = NULL, skipped = 0L, weights = NULL, units = NULL, covariates = NULL,
    effects = NULL, design = NULL, may_repeat = FALSE,
    shards = shards, shard = NULL, rows_before = 0, n_omitted = 0L
  )
}

# Calls `pass(table, ...)` on each table of the source, and lists the results.
over_tables <- function(source, pass, ...) {
  if (is.null(source$shards)) {
    return(list(pass(source, ...)))
  }
  over_shards(source, pass, ...)
}

# The source whose tables are `change(table, ...)`.
transform_source <- function(source, change, ...) {
  if (is.null(source$shards)) {
    return(change(source, ...))
  }
  source$changes <- c(source$changes, list(list(change, ...)))
  source
}

# With `wanted`, a data frame's other columns may be of any type.
as_table <- function(x, name = "x", wanted = NULL) {
  if (is.data.frame(x)) {
    return(frame_table(x, wanted))
  }
  x <- dense_matrix(x)
  if (!is_numeric_column(x)) {
    kind <- if (is.matrix(x)) paste(typeof(x), "matrix") else class(x)[1L]
    abort(
      "`", name, "` must be a numeric matrix or data frame, not ", kind, "."
    )
  }
  values <- column_values(x)
  names <- if (is.matrix(x)) colnames(x)
  new_source(NROW(values), names, NCOL(values), list(values), x)
}

frame_table <- function(x, wanted = NULL) {
  parts <- unclass(x)
  refuse_columns(if (is.null(wanted)) parts else parts[names(x) %in% wanted])
  parts <- lapply(Filter(is_numeric_column, parts), column_values)
  if (any(vapply(parts, NROW, 0L) != nrow(x))) {
    abort("The columns of the data frame differ in length.")
  }
  p <- sum(vapply(parts, NCOL, 0L))
  new_source(nrow(x), part_names(parts), p, parts, x)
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
  table[c("rows", "skipped")] <- list(as.integer(data_rows(table, rows)), 0L)
  with_row_fields(table, rows)
}

with_row_fields <- function(table, rows) {
  table[c("n", "weights", "units", "covariates")] <- list(
    length(rows), table$weights[rows], table$units[rows],
    table$covariates[rows, , drop = FALSE]
  )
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
  with_row_fields(table, (before + 1L):(before + count))
}

table_columns <- function(table, columns) {
  table$columns <- table$columns[columns]
  table[c("names", "effects")] <- list(
    table$names[columns], table$effects[, columns, drop = FALSE]
  )
  table
}

# Each of `columns`, the k-th of them, becomes `change(values, k)`.
replace_columns <- function(table, columns, change) {
  rows <- data_rows(table, seq_len(table$n))
  for (k in seq_along(columns)) {
    values <- numeric(NROW(table$parts[[1L]]))
    values[rows] <- change(plain_rows(table_columns(table, columns[k])), k)
    table$parts <- c(table$parts, list(values))
    table$columns[[columns[[k]]]] <- sum(vapply(table$parts, NCOL, 0L))
  }
  table
}

# At most `count` evenly spread rows, as the user stored them.
plain_rows <- function(table, count = Inf) {
  p <- length(table$columns)
  table["covariates"] <- list(NULL)
  if (count < table$n) {
    table <- table_rows(table, even_positions(table$n, count))
  }
  map_rows(table, numeric(p), rep(1, p), 1L)
}

column_checksums <- function(table, threads = default_threads()) {
  .Call(C_column_checksums, table, threads)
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

describe_columns <- function(names, columns, most = Inf, notes = NULL) {
  labels <- as.character(columns)
  named <- which(nzchar(names[columns], keepNA = TRUE))
  labels[named] <- paste0("`", names[columns][named], "`")
  labels <- list_some(paste0(labels, notes), most)
  paste(plural(length(columns), "column"), labels)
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

# The sums of (x - center) h' over the rows; with `groups`, which count from 0,
# those of each group side by side.
cross_rows <- function(table, center, h, threads, groups = NULL, count = 1L) {
  .Call(C_cross_rows, table, center, h, groups, count, threads)
}
