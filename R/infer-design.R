# Errors of a series, of subjects or under weights. Each unit of sampling adds
# its rows' influence as one, so the covariance is the sum of the units' outer
# products, and the bootstrap draws whole units.

# With fewer subjects than this, the units of a series are blocks within them.
enough_subjects <- 50L

# Units are pooled until their sums take this many numbers, and a table with
# plenty of both units and rows gives only a share of them. The variance is then
# still known to 10%.
unit_sum_cells <- 5e4
fewest_pools <- 200L
plenty_of_units <- 2048L
plenty_of_rows <- 32768L

# What a fit keeps of its design. Where it has a score, that includes each
# unit's `sums` of w y h' (rank by d by units), and those of w^2 h h' (`own`)
# and of the `slope`. `independent` takes its covariance to that of independent
# rows.
fit_design <- function(source, sample, estimate, threads) {
  design <- sample$design
  if (!any(design$serial, design$weighted, design$subjects > 0L)) {
    return(NULL)
  }
  kept <- list(
    weighted = design$weighted, subjects = design$subjects,
    serial = design$serial, block = design$block, spacing = design$spacing,
    whole_subjects = design$subjects >= max(design$serial * enough_subjects, 1),
    independent = design$size / sample$size / (1 - design$adjusted_share)
  )
  if (is.null(estimate$score)) {
    return(kept)
  }
  p <- length(source$columns)
  pools <- max(unit_sum_cells %/% (p * ncol(estimate$frame)), fewest_pools)
  sums <- Reduce(add_sums, over_tables(
    source, table_unit_sums, sample$whitening, estimate[c("frame", "score")],
    kept, min(pools, unit_count(kept, source$n) + 1), threads
  ))
  white <- cross_product(sample$whitening$whitener, sums$units)
  white <- matrix(white, length(estimate$frame))
  used <- which(colSums(white != 0) > 0L)
  kept$sums <- array(white[, used], c(dim(estimate$frame), length(used)))
  c(kept, sums[c("own", "slope")])
}

# Independent rows of a long table go in short runs, whose sums are quicker.
unit_rows <- function(design, n) {
  if (design$serial) design$block else min(ceiling(n / 4096), 16)
}

unit_count <- function(design, n) {
  design$subjects + if (design$whole_subjects) 0 else n %/% unit_rows(design, n)
}

# A number for each row's unit.
sampling_units <- function(table, design, n) {
  if (design$whole_subjects) {
    return(table$units)
  }
  place <- table$rows_before + seq_len(table$n) - 1
  run <- floor(place / unit_rows(design, n))
  if (is.null(table$units)) {
    return(run + 1)
  }
  replace(run, order(table$units, method = "radix"), run) + table$units
}

table_unit_sums <- function(table, whitening, model, design, pools, threads) {
  units <- as.integer(sampling_units(table, design, whitening$n))
  step <- as.integer(max(1, min(
    whitening$n %/% plenty_of_rows,
    unit_count(design, whitening$n) %/% plenty_of_units
  )))
  rows <- which(units %% step == 0L)
  if (step > 1L) table <- table_rows(table, rows)
  pool <- (units[rows] %/% step) %% as.integer(pools)
  map <- whitening$whitener %*% model$frame
  Reduce(add_sums, over_blocks(table, ncol(map), function(block, before) {
    u <- map_rows(block, whitening$center, map, threads)
    h <- score_values(model$score, u, block$weights)
    weights <- row_weights(block$weights, block$n)
    weighted <- h$value * weights
    at <- pool[before + seq_len(block$n)]
    list(
      units = cross_rows(block, whitening$center, weighted, threads, at, pools),
      own = cross_product(weighted), slope = h$slope * sum(weights)
    )
  }))
}

# The units' tilts, a row of vec(B) for each. They are scaled so that
# independent rows would give the fit's own covariance, which allows for
# overfitting.
unit_tilts <- function(fit) {
  design <- fit$design
  count <- dim(design$sums)[[3L]]
  q <- fit$rank - fit$d
  sums <- cross_product(complement(fit$basis), matrix(design$sums, fit$rank))
  sums <- aperm(array(sums, c(q, fit$d, count)), c(3L, 1L, 2L))
  slope <- design$slope
  diag(slope)[diag(design$own) <= 0] <- 1
  bread <- solve(slope, tol = 0) %*% solve(crossprod(fit$basis, fit$frame))
  plain <- crossprod(bread, design$own %*% bread)
  model <- model_covariance(fit) * min(design$independent, 1)
  lift <- positive_power(plain, -0.5) %*% positive_power(model, 0.5)
  tilts <- matrix(matrix(sums, count * q) %*% bread %*% lift, count)
  centred(tilts)
}

# An axis without a score keeps the fit's own covariance. The degrees of freedom
# are Satterthwaite's, as units may be far from equal. A unit has a leverage of
# about 1 / (df + 1), and is scaled up for it as by the jackknife.
design_errors <- function(fit) {
  check_covariance_size(fit$d * (fit$rank - fit$d))
  unscored <- diag(fit$design$own) <= 0
  unknown <- replace(fit, "covariance", list(diag(1 * unscored, fit$d)))
  full <- expand_factor(tilt_covariance(unknown), fit$rank - fit$d)
  df <- Inf
  if (!all(unscored)) {
    tilts <- unit_tilts(fit)
    sizes <- row_squares(tilts)
    df <- sum(sizes)^2 / sum(sizes^2) * (1 + 2 / ncol(tilts)) - 1
    df <- max(min(df, nrow(tilts) - 1), 1)
    full <- full + cross_product(tilts) * (1 + 1 / df)^2
  }
  c(full_errors("sandwich", full, fit$d), list(df = df))
}
