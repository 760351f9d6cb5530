# The search for one non-Gaussian combination of a few variables: screen the
# pairs, then grow the best sets one variable at a time.

# Work, in rows times variables times sets, for each stage at effort 1.
sparse_budget <- 1e10
largest_seed <- 12L

# The metric is the inverse Gaussian covariance of the waves, less their parts
# along 1, u and u^2, which whitening fixes. A ridge favours smooth departures.
wave_index <- function(frequencies = c(0.7, 1.4, 2.1, 2.8)) {
  inner <- tcrossprod(frequencies)
  decay <- tcrossprod(exp(-frequencies^2 / 2))
  covariance <- kronecker(diag(1:0), decay * (cosh(inner) - 1 - inner^2 / 2)) +
    kronecker(diag(0:1), decay * (sinh(inner) - inner))
  diag(covariance) <- 1.1 * diag(covariance)
  list(frequencies = frequencies, metric = solve(covariance))
}

# For standardised columns: the best `variables` with their `weights`, at a cost
# in evidence of `costs` for each column.
sparse_seed <- function(x, costs, control) {
  squares <- x * x
  cumulants <- cbind(colMeans(squares * x), colMeans(squares * squares) - 3)
  ranking <- order(-cumulants^2 %*% c(4, 1))
  x <- x[, ranking, drop = FALSE]
  seeds <- c(
    single_seeds(x, control),
    grown_seeds(x, cumulants[ranking, , drop = FALSE], control)
  )
  scores <- vapply(seeds, function(seed) {
    drop(x[, seed$variables, drop = FALSE] %*% seed$weights)
  }, numeric(nrow(x)))
  cost <- vapply(seeds, function(seed) sum(costs[ranking[seed$variables]]), 0)
  best <- seeds[[which.max(marginal_evidence(scores) - cost)]]
  list(variables = ranking[best$variables], weights = best$weights)
}

# The bounded waves miss rare outliers, so the cumulants' favourites go too.
single_seeds <- function(x, control) {
  singles <- rbind(seq_len(ncol(x)))
  beam <- climb_beam(x, singles, matrix(1, 1L, ncol(x)), control)
  chosen <- union(utils::head(beam$sets[1L, ], 5L), seq_len(min(ncol(x), 5L)))
  lapply(chosen, function(variable) list(variables = variable, weights = 1))
}

grown_seeds <- function(x, cumulants, control) {
  affordable <- control$effort * sparse_budget / length(x)
  width <- ceiling(max(min(affordable, control$effort * ncol(x) / 2), 64))
  sets <- screened_pairs(x, cumulants, affordable, 4 * width, control)
  beam <- list(sets = sets, directions = 0 * sets)
  seeds <- list()
  worth <- numeric()
  while (ncol(beam$sets) > 0L) {
    beam <- climb_beam(x, beam$sets, beam$directions, control)
    size <- nrow(beam$sets)
    seeds <- c(seeds, beam_seeds(x, beam))
    worth <- c(worth, beam$values[[1L]] - 2 * size * log(ncol(x)))
    stalled <- length(worth) - which.max(worth) >= 3L
    if (stalled || size >= min(largest_seed, nrow(x) / 5)) break
    rivals <- sum(beam$values >= beam$values[[1L]] / 5)
    beam <- extend_beam(x, beam, min(width, rivals), control)
    width <- max(width %/% 3L, 16L)
  }
  seeds
}

# Columns come most non-Gaussian first. Each keeps only a few partners, so that
# one strong variable cannot fill the list.
screened_pairs <- function(x, cumulants, leads, count, control) {
  leads <- as.integer(min(max(leads, 48), ncol(x)))
  keep <- as.integer(min(ceiling(4 * control$effort), 64))
  screen <- .Call(C_screen_pairs, x, cumulants, leads, keep, control$threads)
  best <- utils::head(order(-screen$statistics), count)
  best <- best[screen$partners[best] > 0]
  rbind(col(screen$partners)[best], as.integer(screen$partners[best]))
}

# A beam has `sets` and `directions`, one in each column, best first.
climb_beam <- function(x, sets, directions, control) {
  beam <- .Call(
    C_climb_sets, x, sets, directions, wave_index(), control$threads
  )
  best <- order(-beam$values)
  sorted <- matrix(sets[order(col(sets), sets)], nrow(sets))
  best <- best[!duplicated(asplit(sorted, 2L)[best])]
  list(
    sets = sets[, best, drop = FALSE], values = beam$values[best],
    directions = beam$directions[, best, drop = FALSE]
  )
}

extend_beam <- function(x, beam, width, control) {
  kept <- seq_len(width)
  additions <- .Call(
    C_extend_sets, x, beam$sets[, kept, drop = FALSE],
    beam$directions[, kept, drop = FALSE], wave_index(), control$threads
  )
  found <- additions > 0
  parents <- col(additions)[found]
  added <- as.integer(additions[found])
  list(
    sets = rbind(beam$sets[, parents, drop = FALSE], added, deparse.level = 0),
    directions = rbind(beam$directions[, parents, drop = FALSE], 0 * added)
  )
}

beam_seeds <- function(x, beam, count = 5L) {
  lapply(seq_len(min(count, ncol(beam$sets))), function(k) {
    variables <- beam$sets[, k]
    root <- chol(crossprod(x[, variables]) / nrow(x))
    list(variables = variables, weights = backsolve(root, beam$directions[, k]))
  })
}
