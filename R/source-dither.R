# Rounding puts a variable on a lattice, which is far from Gaussian but is not
# signal. A fit that can see such a lattice is made again with just enough
# Gaussian noise added to hide it; Gaussian noise leaves the model as it is.

fit_source <- function(source, whitening, task) {
  fit <- fit_rows(source, whitening, task)
  lattice <- lattice_columns(source, fit)
  if (is.null(lattice) || !sees_lattice(fit, lattice)) {
    return(warn_unconverged(fit))
  }
  lattice$whitening <- whitening
  if (is.null(source[["shards"]])) {
    source <- dither(source, lattice, task$control$threads)
  } else {
    source$lattice <- lattice
  }
  whitening <- rewhiten(whitening, source, task$control$threads)
  smooth <- fit_rows(source, whitening, task)
  warn_unconverged(take_subspace(fit, smooth))
}

# The `columns` whose `steps` are coarse enough to matter, coarsest first. Steps
# of over 1.5 standard deviations, as in a 0/1 column, are not rounding.
lattice_columns <- function(source, fit) {
  pilot <- pilot_rows(source)
  if (!anyDuplicated(as.vector(pilot))) {
    return(NULL)
  }
  steps <- apply(pilot, 2L, lattice_step)
  coarseness <- sqrt(rowSums((steps * fit$whitener)^2))
  spread <- sqrt(rowSums((t(fit$colourer) / steps)^2))
  columns <- which(steps > 0 & coarseness > 0.1 & spread > 1 / 1.5)
  columns <- columns[order(-coarseness[columns])]
  if (length(columns) > 0L) list(columns = columns, steps = steps[columns])
}

# The spacing of the values, or 0 if they have none.
lattice_step <- function(x) {
  gaps <- diff(sort.int(x, method = "quick"))
  gaps <- gaps[gaps > 1e-9 * max(gaps)]
  if (length(gaps) < 2L) {
    return(0)
  }
  multiples <- gaps / min(gaps)
  if (max(abs(multiples - round(multiples))) < 0.01) min(gaps) else 0
}

# Whether the scores fix a whole-number combination of the lattice variables to
# within a third of a step. Tries each variable, and those near each component.
sees_lattice <- function(fit, lattice) {
  weights <- fit$coefficients[lattice$columns, , drop = FALSE] * lattice$steps
  largest <- pmax(apply(abs(weights), 2L, max), .Machine$double.xmin)
  weights <- weights / rep(largest, each = nrow(weights))
  count <- nrow(weights)
  whole <- cbind(diag(count), round(matrix(weights %o% 1:4, count)))
  white <- fit$colourer[, lattice$columns, drop = FALSE] %*%
    (whole / lattice$steps)
  total <- colSums(white^2)
  any(total > 0 & total - colSums(crossprod(fit$basis, white)^2) < 1 / 9)
}

# The offsets are an equidistributed sequence along the rows sorted by length,
# so they need no random numbers and ignore the order of rows and columns.
dither <- function(table, lattice, threads, norms = NULL) {
  place <- integer(table$n)
  if (is.null(norms)) {
    norms <- radial_sums(table, lattice$whitening, threads)$norms
  }
  before <- sum(vapply(table$parts, NCOL, 0L))
  dithered <- table
  place[order(norms, method = "radix")] <- table$rows_before + seq_len(table$n)
  square <- (place %% 1e6)^2
  rows <- data_rows(table, seq_len(table$n))
  # Noise of s steps damps the lattice by about exp(-2 pi^2 s^2), which has to
  # come under the sampling error, 1 / sqrt(n).
  spread <- sqrt(log(lattice$whitening$n) / 26)
  for (k in seq_along(lattice$columns)) {
    column <- lattice$columns[[k]]
    offset <- spread * stats::qnorm(pmax((square * sqrt(k + pi)) %% 1, 1e-9))
    values <- numeric(NROW(table$parts[[1L]]))
    values[rows] <- map_rows(table_columns(table, column), 0, 1, threads) +
      offset * lattice$steps[[k]]
    dithered$parts[[length(table$parts) + k]] <- values
    dithered$columns[[column]] <- before + k
  }
  dithered
}

# Added noise changes the weights that recover the signal but not its loadings,
# so it is these that carry over to the data as they are.
take_subspace <- function(fit, smooth) {
  carry <- t(smooth$colourer %*% fit$whitener)
  taken <- c(
    "d", "negentropy", "lone_rows", "converged", "iterations", "details",
    "evidence"
  )
  fit[taken] <- smooth[taken]
  fit$details <- mapped_details(fit$details, carry)
  fit$basis <- carry %*% smooth$basis
  if (fit$d > 0L) {
    fit$basis <- polar_factor(fit$basis)
  }
  fit$coefficients <- fit$whitener %*% fit$basis
  dimnames(fit$coefficients) <- dimnames(smooth$coefficients)
  fit
}

# When most distinct rows come m times over, as counts are often written out,
# every m-th of the sorted rows says as much, and ties are not taken for signal.
without_repeats <- function(y) {
  if (!anyDuplicated(y[seq_len(min(nrow(y), 64L)), 1L])) {
    return(y)
  }
  repeats <- rle(y[, 1L])$lengths
  times <- stats::quantile(repeats, 0.25, type = 1L, names = FALSE)
  if (length(repeats) <= 2L * ncol(y)) y else thin_rows(y, nrow(y) / times)
}
