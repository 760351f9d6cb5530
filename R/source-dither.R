# Rounding puts a variable on a lattice, which is far from Gaussian but is not
# signal. An estimate that can see such a lattice is made again with just enough
# Gaussian noise added to hide it; Gaussian noise leaves the model as it is.

# In standard deviations: a coarser step, as in a 0/1 column, is not rounding.
coarsest_rounding <- 1.5

estimate_unrounded <- function(source, sample, task) {
  whitening <- sample$whitening
  lattice <- rounded_columns(
    source, variable_sd(whitening), 0.1 / row_lengths(whitening$whitener)
  )
  is_rounded <- function(estimate) {
    !is.null(lattice) && sees_lattice(estimate, whitening, lattice)
  }
  if (is.null(lattice) || !spans_most(sample, task)) {
    estimate <- estimate_source(source, sample, task, is_rounded)
    if (!is_rounded(estimate)) {
      return(estimate)
    }
  }
  threads <- task$control$threads
  lattice[c("whitening", "copies")] <- list(whitening, !is.null(sample$copies))
  source <- transform_source(source, dither, lattice, threads)
  smooth <- sample_source(
    source, rewhiten(whitening, source, threads), task$estimator$held_rows,
    threads, sample$copies
  )
  estimate <- estimate_source(source, smooth, task)
  undither(estimate, smooth$whitening, whitening, lattice)
}

# A subspace that is nearly everything holds the lattice, so it need not be
# estimated to find that out.
spans_most <- function(sample, task) {
  if (task$d_chosen) is_crowded(sample) else isTRUE(task$d == ncol(sample$y))
}

# The `columns` on a lattice whose `steps` are above `finest`, coarsest first.
rounded_columns <- function(source, sd, finest) {
  pilot <- pilot_rows(source)
  if (!anyDuplicated(c(pilot))) {
    return(NULL)
  }
  steps <- apply(pilot, 2L, function(x) {
    if (anyDuplicated(x)) lattice_step(x) else 0
  })
  columns <- which(steps > finest & steps < coarsest_rounding * sd)
  columns <- columns[order(-signif(steps / finest, 9L)[columns])]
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
# within a third of a step. Tries each variable, and those near each axis.
sees_lattice <- function(estimate, whitening, lattice) {
  columns <- lattice$columns
  weights <- lattice$steps * whitening$whitener[columns, , drop = FALSE]
  weights <- weights %*% estimate$frame
  largest <- pmax(apply(abs(weights), 2L, max), .Machine$double.xmin)
  weights <- weights / rep(largest, each = nrow(weights))
  count <- nrow(weights)
  whole <- cbind(diag(count), round(matrix(weights %o% 1:4, count)))
  white <- whitening$inverse_whitener[, columns, drop = FALSE] %*%
    (whole / lattice$steps)
  total <- colSums(white^2)
  any(total > 0 & total - colSums(crossprod(estimate$basis, white)^2) < 1 / 9)
}

# Noise of s steps damps the lattice by about exp(-2 pi^2 s^2), which has to
# come under the sampling error, 1 / sqrt(n).
dither_sd <- function(lattice, n) lattice$steps * sqrt(log(n) / 26)

# The offsets are an equidistributed sequence along the rows sorted by length,
# so they need no random numbers and ignore the order of rows and columns.
# Copies must stay copies in any shard, so theirs go by the length itself.
dither <- function(table, lattice, threads, norms = NULL) {
  if (is.null(norms)) {
    norms <- radial_sums(table, lattice$whitening, threads)$norms
  }
  place <- round(norms * 1e7)
  if (!isTRUE(lattice$copies)) {
    place[order(norms, method = "radix")] <-
      table$rows_before + seq_len(table$n)
  }
  square <- (place %% 1e6)^2
  sd <- dither_sd(lattice, lattice$whitening$n)
  replace_columns(table, lattice$columns, function(values, k) {
    turns <- square * sqrt(k + pi)
    values + sd[[k]] * stats::qnorm(pmax.int(turns - floor(turns), 1e-9))
  })
}

# Noise of covariance P changes the weights that recover the signal but not its
# loadings: weights W become W + S^-1 P W, and so do their errors.
undither <- function(estimate, smooth, whitening, lattice) {
  sd <- dither_sd(lattice, whitening$n)
  noise <- sd * whitening$whitener[lattice$columns, , drop = FALSE]
  map <- whitening$inverse_whitener %*% smooth$whitener +
    crossprod(noise, sd * smooth$whitener[lattice$columns, , drop = FALSE])
  estimate <- transport(estimate, map)
  if (!is.null(estimate$covariance) && ncol(estimate$basis) < whitening$rank) {
    rest <- noise %*% complement(estimate$basis)
    estimate$covariance <- estimate$covariance * (1 + norm(rest, "2")^2)
  }
  estimate
}
