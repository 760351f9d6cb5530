# The model that scores rows: plain data, made from a table and its whitening.

# Enough rows to place the components and scales, at a cost that is fixed.
outlier_sample_size <- function(rank) min(max(8e4 %/% rank, 2048), 4096)

# Values are brought in to this many of their column's steps from its median.
# They are still far out, and a code such as 1e37 cannot drown the other rows.
most_steps <- 1e6

# The model is of these `columns` (NULL for all), inside `rank` principal
# components. The level refers to `n` rows, of which `table` may be a sample.
outlier_model <- function(table, columns, rank, n, threads) {
  p <- length(table$columns)
  if (is.null(columns)) columns <- seq_len(p)
  check_not_empty(table, p)
  table <- scan_table(table_columns(table, columns), threads)
  limits <- tame_limits(table)
  table <- clamp_table(table, limits)
  white <- whiten_source(table, rank = rank, threads = threads)
  varying <- which(rowSums(white$whitener != 0) > 0L)
  ranges <- 2 * half_ranges(table)[varying]
  table <- table_columns(table, varying)
  white <- new_whitening(
    unname(white$center[varying]), white$whitener[varying, , drop = FALSE],
    white$inverse_whitener[, varying, drop = FALSE]
  )
  c(
    list(
      p = p, used = columns[varying], n = n, table = table,
      limits = limits[, varying, drop = FALSE]
    ),
    fit_outliers(table, white, ranges, n, threads)
  )
}

fit_outliers <- function(table, white, ranges, n, threads) {
  radial <- radial_sums(table, white, threads)
  white <- compose(white, canonical_turn(radial$sums))
  order <- outlier_order(table, white, radial$norms, ranges, threads)
  sampled <- order[even_positions(table$n, outlier_sample_size(white$rank))]
  sample <- table_rows(table, sampled)
  spreads <- variable_spreads(sample, ranges)
  isolation <- fit_isolation(sample, white, spreads, threads)
  scores <- row_isolation(isolation, table, threads)
  rows <- list(
    table = table, order = order, noise = variable_noise(spreads), n = n,
    threads = threads
  )
  list(
    sample = sampled, core = fit_core(rows, white), isolation = isolation,
    isolation_scores = scores,
    hole_tail = hole_tail(isolation, scores, sample$n)
  )
}

# Each column's limits (2 by p). A few rows show which columns are worth reading
# whole, so that the order of rows has no effect. New values need limits too,
# against overflow, and those of the other columns are far wider than the data.
tame_limits <- function(table) {
  ranges <- 2 * half_ranges(table)
  limits <- table$range + outer(c(-1, 1), most_steps * ranges)
  steps <- column_spreads(plain_rows(table, 101L))$step
  for (j in which(ranges > most_steps / 100 * steps)) {
    spread <- column_spreads(plain_rows(table_columns(table, j), table$n))
    if (spread$step > 0 && ranges[[j]] > most_steps * spread$step) {
      limits[, j] <- spread$median + c(-1, 1) * most_steps * spread$step
    }
  }
  limits
}

clamp_table <- function(table, limits) {
  wild <- which(
    table$range[1L, ] < limits[1L, ] | table$range[2L, ] > limits[2L, ]
  )
  clamp <- function(values, k) {
    pmin(pmax(values, limits[1L, wild[[k]]]), limits[2L, wild[[k]]])
  }
  for (k in seq_along(wild)) {
    table$range[, wild[[k]]] <- clamp(table$range[, wild[[k]]], k)
  }
  replace_columns(table, wild, clamp)
}

# By Mahalanobis distance, as in a fit. Discrete rows can tie in that, so
# there the variables decide.
outlier_order <- function(table, white, norms, ranges, threads) {
  scaled <- list(center = white$center, whitener = 1 / ranges)
  second <- squared_distances(scaled, table, threads)
  order(round(log(norms), 7L), second, method = "radix")
}

# A variable that is constant in the sample has only its range to go by.
variable_spreads <- function(sample, ranges) {
  spreads <- column_spreads(plain_rows(sample, sample$n))
  flat <- spreads$step == 0
  spreads$step[flat] <- ranges[flat]
  spreads$scale[flat] <- ranges[flat] / sample$n
  spreads
}

# A variable that mostly takes one value could be constant in the core, and its
# other values infinitely far. So it gets the variance of rounding to its usual
# step. All get that of the arithmetic.
variable_noise <- function(spreads) {
  (spreads$tied > 0.5) * spreads$step / sqrt(12) + 1e-9 * spreads$scale +
    double_rounding * abs(spreads$median)
}

# A p-value as a normal deviate, in units of the one that a sample of n should
# reach once.
deviate_score <- function(log_p, n) {
  stats::qnorm(log_p - log(2), log.p = TRUE) / stats::qnorm(0.5 / n)
}

# The columns of the result, but for the flag, for a table of complete rows.
score_rows <- function(model, table, isolation, threads) {
  core <- model$core
  view <- model$isolation$views$components
  y <- map_rows(table, core$white$center, core$white$whitener, threads)
  farthest <- farthest_columns(view, table, threads)
  along <- exponential_log_p(model$isolation$component_tail, farthest$square)
  log_p <- pmin(
    core_log_p(core, row_squares(y), along),
    group_log_p(core$groups, table, threads),
    exponential_log_p(model$hole_tail, isolation)
  )
  score <- isolation / (1 + isolation)
  rare <- which(log_p < -log(model$n))
  score[rare] <- deviate_score(pmax(log_p[rare], -1e300), model$n)
  list(
    score = score, component = odd_components(model, table, farthest, threads),
    variables = odd_variables(model, y, threads)
  )
}

# A fit's components are `named` in the model.
odd_components <- function(model, table, farthest, threads) {
  view <- model$named
  if (is.null(view)) {
    return(colnames(model$isolation$views$components$map)[farthest$column])
  }
  if (ncol(view$map) == 0L) {
    return(rep(NA_character_, table$n))
  }
  view$center <- view$center[model$used]
  view$map <- view$map[model$used, , drop = FALSE]
  colnames(view$map)[farthest_columns(view, table, threads)$column]
}

# Variables are added until what is left of the row is within the core's 99%.
odd_variables <- function(model, y, threads) {
  core <- model$core
  effects <- core$white$whitener
  effects <- effects / row_lengths(effects)
  ordinary <- distance_quantile(0.01, core$white, FALSE)
  ordinary <- from_gaussian(ordinary, core$tail)
  blamed <- .Call(C_blame_variables, y, effects, ordinary, threads)
  labels <- as.character(model$used)
  named <- which(nzchar(model$table$names, keepNA = TRUE))
  labels[named] <- model$table$names[named]
  variables <- labels[replace(blamed[, 1L], blamed[, 1L] == 0L, NA)]
  for (k in seq_len(ncol(blamed))[-1L]) {
    more <- which(blamed[, k] > 0L)
    variables[more] <- paste0(variables[more], ", ", labels[blamed[more, k]])
  }
  variables
}
