# Missing and infinite values.

# Adds each column's `range`, and whether it is all `finite`.
scan_table <- function(table, threads) {
  table[c("range", "finite")] <- .Call(C_column_ranges, table, threads)
  infinite <- which(table$range[1L, ] == -Inf | table$range[2L, ] == Inf)
  if (length(infinite) > 0L) {
    abort(describe_infinite(table$names, infinite), class = "ngca_bad_columns")
  }
  table
}

describe_infinite <- function(names, columns) {
  paste0(
    "There are infinite values in ", describe_columns(names, columns),
    ". Remove them, or set them to NA."
  )
}

# The user's rows, as a source for a fit.
open_table <- function(x, na_action, threads, name = "x") {
  started <- proc.time()[["elapsed"]]
  table <- complete_table(as_table(x, name), na_action, threads)
  table[c("started", "may_repeat")] <- list(started, TRUE)
  table
}

# The scanned table of the rows that `na_action` leaves, with its record.
complete_table <- function(table, na_action, threads) {
  table <- scan_table(table, threads)
  if (all(table$finite)) {
    return(table)
  }
  action <- if (is.null(na_action)) identity else match.fun(na_action)
  n <- table$n
  empty <- which(table$range[1L, ] > table$range[2L, ])
  table <- if (identical(action, stats::na.omit)) {
    skip_incomplete(table, "omit")
  } else if (identical(action, stats::na.exclude)) {
    skip_incomplete(table, "exclude")
  } else {
    apply_na_action(table, action)
  }
  table$empty <- empty
  table$n_omitted <- n - table$n
  table <- scan_table(table, threads)
  if (!all(table$finite)) {
    abort(
      "`na.action` left missing values in ",
      describe_columns(table$names, which(!table$finite)),
      ". Use na.omit or na.exclude."
    )
  }
  table
}

# The same for a table whose rows also have `extras`: vectors or data frames.
# `na_action` sees one column, which is missing wherever any of them is.
complete_with <- function(table, extras, na_action, threads) {
  table <- scan_table(table, threads)
  if (all(table$finite) && !anyNA(extras, recursive = TRUE)) {
    return(table)
  }
  incomplete <- .Call(C_incomplete_rows, table) |
    !do.call(stats::complete.cases, unname(extras))
  rows <- data.frame(row = replace(seq_len(table$n), incomplete, NA))
  if (!is.null(na_action)) rows <- match.fun(na_action)(rows)
  if (anyNA(rows$row)) {
    abort("`na.action` left missing values. Use na.omit or na.exclude.")
  }
  omitted <- attr(rows, "na.action")
  if (!is.null(omitted)) names(omitted) <- row_labels(table, omitted)
  table[c("na.action", "n_omitted")] <- list(omitted, table$n - nrow(rows))
  scan_table(table_rows(table, rows$row), threads)
}

# What na.omit() and na.exclude() do, without their copy of the data.
skip_incomplete <- function(table, class) {
  gaps <- table_columns(table, which(!table$finite))
  incomplete <- .Call(C_incomplete_rows, gaps)
  omitted <- which(incomplete)
  names(omitted) <- if (is.data.frame(table$data)) {
    attr(table$data, "row.names")[omitted]
  } else {
    rownames(table$data)[omitted]
  }
  table <- table_rows(table, which(!incomplete))
  table$na.action <- structure(omitted, class = class)
  table
}

apply_na_action <- function(table, action) {
  data <- action(table$data)
  left <- as_table(data, wanted = table$names)
  left <- match_table(left, table$names, length(table$columns), "na.action")
  left$na.action <- attr(data, "na.action")
  left
}
