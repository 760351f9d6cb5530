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

beam_index <- wave_index()

# For standardised columns: the best `variables` with their `weights`, at a cost
# in evidence of `costs` for each column. A `quick` search has a narrow beam.
sparse_seed <- function(x, costs, control, quick = FALSE) {
  squares <- x * x
  cumulants <- cbind(colMeans(squares * x), colMeans(squares * squares) - 3)
  ranking <- order(-cumulants^2 %*% c(4, 1))
  x <- x[, ranking, drop = FALSE]
  seeds <- c(
    single_seeds(x, control), neighbour_seeds(x, control),
    grown_seeds(x, cumulants[ranking, , drop = FALSE], control, quick)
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
  beam <- climb_beam(x, rbind(seq_len(ncol(x))), NULL, control)
  chosen <- union(utils::head(beam$sets[1L, ], 5L), seq_len(min(ncol(x), 5L)))
  lapply(chosen, function(variable) list(variables = variable, weights = 1))
}

# A signal can hide from every pair when its variables share Gaussian noise.
# They are then correlated, so each variable is tried with its three nearest.
neighbour_seeds <- function(x, control) {
  leads <- seq_len(lead_count(x, control))
  closeness <- abs(cross_product(x[, leads, drop = FALSE], x))
  sets <- rbind(leads, deparse.level = 0)
  for (turn in seq_len(min(3L, ncol(x) - 1L))) {
    closeness[cbind(leads, sets[turn, ])] <- -1
    sets <- rbind(sets, max.col(closeness, ties.method = "first"))
  }
  beam_seeds(x, climb_beam(x, sets, NULL, control))
}

# How many of the most non-Gaussian columns can be set against all the others.
lead_count <- function(x, control) {
  as.integer(min(max(control$effort * sparse_budget / length(x), 48), ncol(x)))
}

grown_seeds <- function(x, cumulants, control, quick = FALSE) {
  width <- min(lead_count(x, control), control$effort * ncol(x) / 2)
  least <- if (quick) 8L else 64L
  width <- ceiling(max(width / if (quick) 4 else 1, least))
  sets <- screened_pairs(x, cumulants, 4 * width, control)
  beam <- list(sets = sets)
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
    width <- max(width %/% 3L, least %/% 4L)
  }
  seeds
}

# Columns come most non-Gaussian first. Each keeps only a few partners, so that
# one strong variable cannot fill the list.
screened_pairs <- function(x, cumulants, count, control) {
  leads <- lead_count(x, control)
  keep <- as.integer(min(ceiling(4 * control$effort), 64))
  screen <- .Call(C_screen_pairs, x, cumulants, leads, keep, control$threads)
  best <- utils::head(order(-screen$statistics), count)
  best <- best[screen$partners[best] > 0]
  rbind(col(screen$partners)[best], as.integer(screen$partners[best]))
}

# A beam has `sets` and `directions`, one in each column, best first.
# Sets that have no directions yet start from a scan.
climb_beam <- function(x, sets, directions, control) {
  scan <- numeric()
  if (is.null(directions)) {
    scan <- scan_directions(nrow(sets))
    directions <- 0 * sets
  }
  beam <- .Call(
    C_climb_sets, x, sets, directions, scan, beam_index, control$threads
  )
  best <- order(-beam$values)
  sorted <- matrix(sets[order(col(sets), sets)], nrow(sets))
  best <- best[!duplicated(asplit(sorted, 2L)[best])]
  list(
    sets = sets[, best, drop = FALSE], values = beam$values[best],
    directions = beam$directions[, best, drop = FALSE]
  )
}

# Evenly spread lines: those through the centre of a cube and its corners, edges
# and faces. A pair can afford finer steps.
scan_directions <- function(size) {
  if (size == 2L) {
    return(rbind(cospi(0:7 / 8), sinpi(0:7 / 8)))
  }
  points <- t(expand.grid(rep(list(-1:1), size)))
  unit_columns(points[, seq_len(3^size %/% 2), drop = FALSE])
}

extend_beam <- function(x, beam, width, control) {
  kept <- seq_len(width)
  additions <- .Call(
    C_extend_sets, x, beam$sets[, kept, drop = FALSE],
    beam$directions[, kept, drop = FALSE], beam_index, control$threads
  )
  found <- additions > 0
  parents <- col(additions)[found]
  added <- as.integer(additions[found])
  list(
    sets = rbind(beam$sets[, parents, drop = FALSE], added, deparse.level = 0),
    directions = rbind(beam$directions[, parents, drop = FALSE], 0 * added)
  )
}

# A collinear set has no weights of its own, and its subsets are tried anyway.
beam_seeds <- function(x, beam, count = 5L) {
  seeds <- lapply(seq_len(min(count, ncol(beam$sets))), function(k) {
    variables <- beam$sets[, k]
    factors <- qr(x[, variables, drop = FALSE] / sqrt(nrow(x)), tol = 1e-5)
    if (factors$rank == length(variables)) {
      root <- qr.R(factors) * sign(diag(factors$qr))
      weights <- backsolve(root, beam$directions[, k])
      list(variables = variables, weights = weights)
    }
  })
  Filter(length, seeds)
}
