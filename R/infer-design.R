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

# The `design` that a fit keeps, and the errors of its `turns`. Where it has a
# score, the design includes each unit's `sums` of w y h' (rank by d by units),
# and those of w^2 h h' (`own`). `independent` takes its covariance to that of
# independent rows.
fit_design <- function(source, sample, estimate, basis, turns, threads) {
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
  d <- ncol(basis)
  if (d == 0L) {
    return(list(design = kept))
  }
  p <- length(source$columns)
  pools <- max(unit_sum_cells %/% (p * d), fewest_pools)
  pools <- min(pools, unit_count(kept, source$n) + 1)
  model <- c(estimate[c("frame", "score")], list(
    basis = basis, axis_scores = turns$scores
  ))
  sums <- Reduce(add_sums, over_tables(
    source, table_unit_sums, sample$whitening, model, kept, pools, threads
  ))
  white <- cross_product(sample$whitening$whitener, sums$units)
  used <- sums$weights > 0
  white <- array(white, c(nrow(basis), ncol(white) / pools, pools))
  if (!is.null(estimate$score)) {
    kept$sums <- white[, 2L * d + seq_len(d), used, drop = FALSE]
    kept$own <- sums$own
  }
  total <- source$n * (1 - design$adjusted_share)
  if (!design$serial && design$subjects == 0L) {
    total <- total * min(sample$size / design$kish, 1)
  }
  list(design = kept, turns = unit_turns(
    turns, basis, white[, seq_len(2L * d), used, drop = FALSE],
    sums$weights[used], total
  ))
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
  map <- whitening$whitener %*% model$basis
  to_frame <- crossprod(model$basis, model$frame)
  Reduce(add_sums, over_blocks(table, ncol(map), function(block, before) {
    v <- map_rows(block, whitening$center, map, threads)
    h <- if (!is.null(model$score)) {
      score_values(model$score, product(v, to_frame))$value
    }
    weights <- row_weights(block$weights, block$n)
    terms <- cbind(.Call(C_axis_scores, model$axis_scores, v), v, h)
    if (!is.null(block$weights)) terms <- terms * weights
    at <- pool[before + seq_len(block$n)]
    list(
      units = cross_rows(block, whitening$center, terms, threads, at, pools),
      own = if (is.null(h)) 0 else cross_product(h * weights),
      weights = c(rowsum(c(weights, numeric(pools)), c(at, 0:(pools - 1L))))
    )
  }))
}

# The units' tilts, a row of vec(B) for each. They are scaled so that
# independent rows would give the fit's own covariance, which allows for
# overfitting.
unit_tilts <- function(fit) {
  design <- fit$design
  count <- dim(design$sums)[[3L]]
  sums <- cross_product(complement(fit$basis), matrix(design$sums, fit$rank))
  sums <- t(matrix(sums, ncol = count))
  parts <- score_equations(fit, fit$sample, count * sums, design$own)
  lifted_root(parts, model_covariance(fit) * min(design$independent, 1))
}

# An axis without a score keeps the fit's own covariance. The degrees of freedom
# are Satterthwaite's, as units may be far from equal.
design_errors <- function(fit) {
  unscored <- diag(fit$design$own) <= 0
  back <- solve(crossprod(fit$basis, fit$frame))[unscored, , drop = FALSE]
  root <- if (any(unscored)) kronecker(back, diag(fit$rank - fit$d))
  df <- Inf
  if (!all(unscored)) {
    tilts <- unit_tilts(fit)
    sizes <- row_squares(tilts)
    df <- sum(sizes)^2 / sum(sizes^2) * (1 + 2 / ncol(tilts)) - 1
    df <- max(min(df, nrow(tilts) - 1), 1)
    root <- rbind(root, tilts)
  }
  c(root_errors("sandwich", root, fit$d), list(df = df))
}
