# The standardised columns of a table, read a block of rows at a time so that
# neither a copy of the data nor a p by p matrix is needed.

over_row_blocks <- function(table, pass) {
  size <- max(2^21 %/% length(table$columns), 1)
  lapply(seq(1, table$n, by = size), function(first) {
    pass(seq(first, min(first + size - 1, table$n)))
  })
}

# Adds each column's `center` and `scale`, which is 0 for a constant one.
standardise_table <- function(table, threads) {
  half_range <- table$range[2L, ] / 2 - table$range[1L, ] / 2
  table$center <- table$range[1L, ] + half_range
  table$scale <- 1 / pmax(half_range, 1e-300)
  table$threads <- threads
  means <- Reduce(`+`, over_row_blocks(table, function(rows) {
    block <- standard_rows(table, rows)
    cbind(colSums(block), colSums(block * block))
  })) / table$n
  table$center <- table$center + means[, 1L] / table$scale
  sd <- sqrt(pmax(means[, 2L] - means[, 1L]^2, 0)) / table$scale
  varying <- which(sd > double_rounding * abs(table$center))
  if (length(varying) == 0L) {
    abort("Every column is constant.")
  }
  report_rank(list(sd = sd, varying = varying, values = varying), table$names)
  table$scale <- replace(0 * sd, varying, 1 / sd[varying])
  table
}

standard_rows <- function(table, rows) {
  map_rows(table_rows(table, rows), table$center, table$scale, table$threads)
}

standard_columns <- function(table, variables) {
  map_rows(
    table_columns(table, variables), table$center[variables],
    table$scale[variables], table$threads
  )
}

# The mean products of the columns of `a` with the standardised ones.
mean_products <- function(table, a) {
  t(cross_rows(table, table$center, a, table$threads) * table$scale) /
    table$n
}

row_norms <- function(table) {
  unlist(over_row_blocks(table, function(rows) {
    rowSums(standard_rows(table, rows)^2)
  }))
}

# The rows to search, spread over all lengths whatever their order in the data.
search_rows <- function(table) {
  count <- min(max(1e7 %/% length(table$columns), 2000), 20000)
  if (table$n <= count) {
    return(seq_len(table$n))
  }
  sort(order(row_norms(table))[even_positions(table$n, count)])
}

# The standardised residuals of `x` on 1 and `scores`, for the `variables` that
# have any, with their `scale`.
residual_columns <- function(x, scores) {
  basis <- qr.Q(qr(cbind(1, scores)))
  x <- x - product(basis, cross_product(basis, x))
  variance <- colMeans(x * x)
  variables <- which(variance > 1e-11)
  scale <- 1 / sqrt(variance[variables])
  x <- map_rows(table_columns(as_table(x), variables), 0 * scale, scale, 1L)
  list(x = x, variables = variables, scale = scale)
}

# The table to select on. A search along the variables' own axes would take the
# lattice of any rounded one for signal, and its tests would count a repeated
# row as new evidence.
selection_table <- function(table) {
  norms <- signif(row_norms(table), 12L)
  line <- table$scale * quasi_directions(length(table$scale), 1L)
  runs <- row_runs(table, list(center = table$center, whitener = line), norms)
  copies <- find_copies(table, list(summarise_ties(runs, table, table$n)))
  rows <- seq_len(table$n)
  if (isTRUE(copies$distinct >= fewest_sparse_rows)) {
    rows <- sort(runs$order[cumsum(runs$counts)])
  }
  rows <- rows[spaced_positions(length(rows), series_spacing(table), 0L)]
  lattice <- rounded_columns(table, 1 / table$scale, 0.03 / table$scale)
  if (is.null(lattice) && length(rows) == table$n) {
    return(table)
  }
  lattice$whitening <- list(n = length(rows))
  table <- dither(table_rows(table, rows), lattice, table$threads, norms[rows])
  suppressMessages(standardise_table(
    scan_table(table, table$threads), table$threads
  ))
}

# A few of the columns tell whether the rows are a series.
series_spacing <- function(table) {
  varying <- which(table$scale > 0)
  count <- min(table$n %/% 10L, 32L)
  few <- table_columns(table, varying[even_positions(length(varying), count)])
  few <- scan_table(few, table$threads)
  whitening <- suppressMessages(whiten_source(few, threads = table$threads))
  sample_source(few, whitening, function(n, rank) 1, 1L)$design$spacing
}
