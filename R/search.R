# The search that gives every iterative method its starts.

# With `stop_at_noise`, `d` is only a limit.
search_subspace <- function(y, d, control, stop_at_noise = FALSE) {
  effort <- search_effort(control)
  # The search runs so near the peak that a small one is over in milliseconds.
  threads <- if (length(y) * effort < 2e5) 1L else control$threads
  found <- .Call(
    C_search, y, y[, 0L], d, stop_at_noise,
    noise_cutoffs(nrow(y), ncol(y), control),
    list(effort = effort, threads = threads)
  )
  list(
    basis = found$basis,
    evidence = evidence_table(found$evidence, nrow(y), ncol(y), control)
  )
}

# Whether many coordinates of the canonical frame are plainly not Gaussian.
is_crowded <- function(sample) {
  y <- sample$y
  if (!sample$complete) y <- product(y, canonical_turn(sample$radial)$whitener)
  .Call(C_is_crowded, y)
}

search_effort <- function(control) {
  if (is.null(control$effort)) 1 else control$effort
}

# The log Bayes factor of each white column against the Gaussian.
marginal_evidence <- function(u) .Call(C_marginal_evidence, as.matrix(u))

negentropy <- function(u) pmax(marginal_evidence(u), 0) / NROW(u)

# The evidence that noise seldom passes, for each of p components in turn. It is
# interpolated in the table that data-raw/noise-cutoffs.R makes, and is close to
# linear in the dimension q, so that is how the table is extended. A search with
# k times the starts can find at most about log(k) more.
noise_cutoffs <- function(n, p, control) {
  q <- rev(seq_len(p))
  row <- grid_place(q, noise_table$dimensions)
  ratio <- pmax(n - pmax(p - q - 2, 0), 1) / (q + 3)
  column <- grid_place(log(ratio), log(noise_table$rows_per_dimension))
  column$share <- pmin(pmax(column$share, 0), 1)
  tables <- c(noise_table$first, noise_table$later)
  rows <- nrow(noise_table$first)
  corner <- row$below + rows * (column$below - 1L) +
    (q < p) * length(noise_table$first)
  along <- function(at) tables[at] + row$share * (tables[at + 1L] - tables[at])
  cutoffs <- (1 - column$share) * along(corner) +
    column$share * along(corner + rows)
  # With hardly more rows than dimensions, noise can be given any shape at all.
  crowding <- pmax(0, 4 * (noise_table$rows_per_dimension[[1L]] - ratio))
  pmax(cutoffs, 0) + q * crowding + log(max(search_effort(control), 1))
}

grid_place <- function(x, grid) {
  below <- findInterval(x, grid, all.inside = TRUE)
  list(
    below = below, share = (x - grid[below]) / (grid[below + 1L] - grid[below])
  )
}
