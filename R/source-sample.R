# The rows of a source that are held in memory, whitened.

# The rows `y` are distinct unless they tie by chance, and `whitening` made
# them. `rows` (and `shard`) say where they came from, and `weights` have mean 1
# or are NULL. A `complete` sample has all the source's rows, shortest first, in
# the frame that their radial sums fix. Of the whole source, it knows those
# `radial` sums, its `copies` (or NULL), the `size` that its weights leave, and
# its `design` (or NULL).
new_sample <- function(y, rows, shard = NULL, weights = NULL, whitening = NULL,
                       complete = FALSE, radial = NULL, copies = NULL,
                       size = nrow(y), design = NULL) {
  stopifnot(is.double(y), length(rows) == nrow(y), size > 0)
  list(
    y = y, n = nrow(y), rows = rows, shard = shard, weights = weights,
    whitening = whitening, complete = complete, radial = radial,
    copies = copies, size = size, design = design
  )
}

# `held_rows(n, rank)` says how many of n distinct rows to hold.
sample_source <- function(source, whitening, held_rows, threads,
                          copies = NULL) {
  report_progress(source, "sampling rows")
  hold <- function(n, copies, measured = NULL) {
    count <- round(held_rows(n, whitening$rank))
    over_tables(
      source, table_sample, whitening, count, copies, source$design, measured,
      threads
    )
  }
  parts <- hold(if (is.null(copies)) source$n else copies$distinct, copies)
  if (source$may_repeat) {
    copies <- find_copies(source, lapply(parts, `[[`, "ties"))
    if (!is.null(copies)) {
      parts <- hold(copies$distinct, copies, parts[[1L]]$measured)
    }
  }
  merge_samples(parts, source, whitening, copies)
}

every_row <- function(n, rank) n

# The rows taken are evenly spaced in the order of their lengths, so neither the
# order of the data nor their coordinates affect which they are.
# A lone table with ties hands on what it has `measured`, for the sample of its
# distinct rows.
table_sample <- function(table, whitening, count, copies, design, measured,
                         threads) {
  if (is.null(measured)) {
    measured <- list(radial = radial_sums(table, whitening, threads))
    wanted <- !is.null(copies) || table$may_repeat
    measured$runs <- row_runs(table, whitening, measured$radial$norms, wanted)
    measured$stretches <- detection_part(table, whitening, design)
  }
  radial <- measured$radial
  runs <- measured$runs
  if (is.null(copies)) {
    at <- even_positions(whitening$n, count) - table$rows_before
    rows <- runs$order[at[at >= 1 & at <= table$n]]
    part <- picked_rows(table, rows, whitening, threads)
    part$complete <- length(rows) == table$n
  } else {
    # Shards that all hold the same rows must not return them without limit.
    rate <- min(count / copies$distinct, 16 * count / copies$runs)
    at <- even_positions(length(runs$keys), ceiling(rate * length(runs$keys)))
    rows <- runs$order[cumsum(runs$counts)[at]]
    part <- picked_rows(table, rows, whitening, threads)
    part$weights <- run_sums(table$weights[runs$order], runs$counts)[at]
    part[c("keys", "complete")] <- list(runs$keys[at], rate >= 1)
  }
  c(part, list(
    norms = radial$norms[rows], radial = radial$sums,
    squares = if (is.null(table$weights)) table$n else sum(table$weights^2),
    ties = if (is.null(copies)) summarise_ties(runs, table, whitening$n),
    stretches = measured$stretches,
    measured = if (is.null(table$shard) && !is.null(runs$keys)) measured
  ))
}

picked_rows <- function(table, rows, whitening, threads) {
  picked <- table_rows(table, rows)
  list(
    y = map_rows(picked, whitening$center, whitening$whitener, threads),
    rows = if (is.null(table$shard)) rows else row_labels(table, rows),
    shard = rep(table$shard, length(rows)), weights = picked$weights
  )
}

merge_samples <- function(parts, source, whitening, copies) {
  y <- bind_parts(parts, "y")
  weights <- join_parts(parts, "weights")
  complete <- all(join_parts(parts, "complete"))
  at <- seq_len(nrow(y))
  if (length(parts) > 1L && (complete || !is.null(copies))) {
    at <- order(join_parts(parts, "norms"), method = "radix")
    if (!is.null(copies)) {
      counts <- rle(join_parts(parts, "keys")[at])$lengths
      weights[at[cumsum(counts)]] <- run_sums(weights[at], counts)
      at <- at[cumsum(counts)]
    }
    y <- y[at, , drop = FALSE]
  }
  radial <- add_parts(parts, "radial")
  turn <- if (complete) canonical_turn(radial)
  size <- as.double(whitening$n)^2 / add_parts(parts, "squares") /
    max(copies$design_effect, 1)
  stretches <- lapply(parts, `[[`, "stretches")
  design <- sample_design(source, stretches, whitening, size, copies)
  if (complete) {
    y <- product(y, turn$whitener)
    whitening <- compose(whitening, turn)
    design <- design_within(design, turn$whitener)
  }
  new_sample(
    y, join_parts(parts, "rows")[at], join_parts(parts, "shard")[at],
    relative_weights(weights[at]), whitening, complete, radial, copies, size,
    design
  )
}

row_weights <- function(weights, n) if (is.null(weights)) rep(1, n) else weights

relative_weights <- function(weights) {
  if (any(weights != weights[1L])) weights / mean(weights)
}

# Kish's count: a weighted mean is as precise as a plain one of this many rows.
effective_rows <- function(weights, n = length(weights)) {
  if (is.null(weights)) n else sum(weights)^2 / sum(weights^2)
}

# The rows in proportion to their weights: exactly, for small whole numbers.
fair_rows <- function(sample, most = max(4 * sample$n, 2e4)) {
  weights <- sample$weights
  if (is.null(weights)) {
    return(sample$y)
  }
  count <- min(round(sum(weights) / min(weights)), most)
  marks <- (seq_len(count) - 0.5) * (sum(weights) / count)
  sample$y[findInterval(marks, cumsum(weights)) + 1L, , drop = FALSE]
}

# `count` positions spread evenly over 1 to n, or all of them.
even_positions <- function(n, count) {
  if (n <= count) seq_len(n) else ceiling((seq_len(count) - 0.5) * (n / count))
}

thin_rows <- function(y, count) {
  if (nrow(y) <= count) y else y[even_positions(nrow(y), count), , drop = FALSE]
}

add_parts <- function(parts, name) Reduce(`+`, lapply(parts, `[[`, name))

join_parts <- function(parts, name) unlist(lapply(parts, `[[`, name))

bind_parts <- function(parts, name) {
  parts <- lapply(parts, `[[`, name)
  if (length(parts) == 1L) parts[[1L]] else do.call(rbind, parts)
}

# The complete sample of a user's data, or of rows that are nearly white.
whiten_data <- function(x, center = NULL, cov = NULL,
                        threads = default_threads()) {
  table <- complete_table(as_table(x), getOption("na.action"), threads)
  whitening <- whiten_source(table, center, cov, threads = threads)
  sample_source(table, whitening, every_row, threads)
}

# A share of a sample's rows, whitened afresh, with the design that they have.
whiten_share <- function(sample, count, threads, moments_known = FALSE) {
  at <- even_positions(sample$n, count)
  y <- thin_rows(sample$y, count)
  white <- whiten_again(y, threads, moments_known, sample$weights[at])
  white["design"] <- list(
    design_within(sample$design, white$whitening$whitener, white$n)
  )
  white
}

whiten_again <- function(y, threads, moments_known = FALSE, weights = NULL) {
  source <- matrix_source(y, weights, threads)
  whitening <- whiten_white(source, moments_known, threads)
  sample_source(source, whitening, every_row, threads)
}

matrix_source <- function(y, weights, threads) {
  source <- new_source(nrow(y), NULL, ncol(y), parts = list(y))
  source["weights"] <- list(relative_weights(weights))
  scan_table(source, threads)
}
