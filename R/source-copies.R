# Rows that are copies of others, as a join or a resample makes them. They keep
# their weight, but are one observation. Rows of coarse data also tie by chance,
# and those stay separate.

# The rows that judge the chance of a tie, and the distinct rows that all the
# shards together report.
tie_pilot_rows <- 8192L
sketch_rows <- 2e5

# Enough to tell fine columns from coarse ones.
ranking_rows <- 512L

# The `order` of the rows by their `norms`. If `wanted` and there can be ties,
# also a key and a count for each run of identical rows in that order.
row_runs <- function(table, whitening, norms, wanted = TRUE) {
  order <- order(norms, method = "radix")
  alone <- is.null(table$shard)
  if (!wanted || (alone && !is.unsorted(norms[order], strictly = TRUE))) {
    return(list(order = order))
  }
  # Mirror images share a length, but not a projection.
  line <- whitening$whitener %*% quasi_directions(ncol(whitening$whitener), 1L)
  keys <- norms + drop(map_rows(table, whitening$center, line, 1L))
  tied <- which(diff(norms[order]) == 0)
  tied <- sort.int(union(tied, tied + 1L), method = "radix")
  rows <- order[tied]
  order[tied] <- rows[order(norms[rows], keys[rows], method = "radix")]
  runs <- rle(keys[order])
  list(order = order, keys = runs$values, counts = runs$lengths)
}

# The sum of `x` (or of ones) over each run.
run_sums <- function(x, counts) {
  if (is.null(x)) as.double(counts) else diff(c(0, cumsum(x)[cumsum(counts)]))
}

key_hash <- function(keys) keys * 2^20 - floor(keys * 2^20)

# A shard reports the rows whose hash is under a `rate`, so that a row is either
# counted in all the shards or in none.
summarise_ties <- function(runs, table, n) {
  if (is.null(runs$keys) || !table$may_repeat) {
    return(NULL)
  }
  quota <- max(sketch_rows * table$n / n, 256)
  rate <- if (is.null(table$shard)) 1 else min(quota / length(runs$keys), 1)
  kept <- if (rate < 1) key_hash(runs$keys) < rate else TRUE
  list(
    keys = runs$keys[kept], counts = runs$counts[kept], rate = rate,
    runs = length(runs$keys), squares = sum(as.double(runs$counts)^2)
  )
}

# NULL, or the number of `distinct` rows, of `runs` within tables, and the
# `design_effect` sum(m^2) / sum(m) of their multiplicities m. Ties are copies
# when, at the 1% level, they are over four times as many as chance would give.
find_copies <- function(source, ties) {
  if (is.null(ties[[1L]])) {
    return(NULL)
  }
  rate <- min(join_parts(ties, "rate"))
  counts <- join_parts(ties, "counts")
  if (length(ties) > 1L) {
    keys <- join_parts(ties, "keys")
    kept <- which(key_hash(keys) < rate)
    kept <- kept[order(keys[kept], method = "radix")]
    counts <- run_sums(counts[kept], rle(keys[kept])$lengths)
  }
  runs <- add_parts(ties, "runs")
  distinct <- min(round(length(counts) / rate), runs)
  tied <- max(sum(counts > 1), runs < source$n)
  if (tied == 0 || distinct <= max(10, 2 * length(source$columns))) {
    return(NULL)
  }
  chance <- stats::median(unlist(over_tables(source, tie_chance)))
  if (stats::ppois(tied - 1, 4 * chance * rate * distinct^2 / 2) > 0.99) {
    within <- add_parts(ties, "squares") / source$n
    effect <- max(sum(counts^2) / sum(counts), within)
    list(distinct = distinct, runs = runs, design_effect = effect)
  }
}

# The chance that two rows tie, judged from pairs of distinct rows alone. The
# columns are taken from the finest on, until no such pair agrees in them all.
# Pairs that agreed up to the last would have tied at that column's own odds.
# A row of zeros is a state that many observations share.
tie_chance <- function(table) {
  x <- plain_rows(table, tie_pilot_rows)
  pairs <- function(codes) (sum(tabulate(codes)^2) - length(codes)) / 2
  code <- function(values) match(values, values)
  line <- quasi_directions(ncol(x), 1L) / (colMeans(abs(x)) + 1e-300)
  rows <- code(product(x, line))
  tied <- pairs(rows)
  near <- distinct <- choose(nrow(x), 2) - tied
  if (distinct == 0 || all(x[which.max(tabulate(rows)), ] == 0)) {
    return(1)
  }
  few <- thin_rows(x, ranking_rows)
  # The rows that agree with another so far, and their codes.
  alike <- seq_len(nrow(x))
  joint <- 0
  for (j in order(apply(few, 2L, function(values) pairs(code(values))))) {
    joint <- code(joint * as.double(nrow(x)) + code(x[alike, j]))
    agreeing <- pairs(joint)
    if (agreeing <= tied) break
    near <- agreeing - tied
    shared <- tabulate(joint)[joint] > 1L
    alike <- alike[shared]
    joint <- joint[shared]
  }
  column <- x[, j]
  # On a lattice, a Gaussian pair agrees with chance step / (2 sqrt(pi) sd).
  own <- max(
    (pairs(code(column)) - tied) / distinct,
    min(lattice_step(column) / (2 * sqrt(pi) * stats::sd(column)), 0.5),
    na.rm = TRUE
  )
  near / distinct * own / (1 - own)
}
