# Newton steps on all the rows, along a score fitted to a weighted sample.

# A score with more Fisher information than this has sharp edges.
sharp_information <- 15

# Past this many passes the damping only grows, which forces them to settle.
most_free_passes <- 10L

# What src/score/newton.h keeps between steps, the `score`, and of the last pass
# its means `slope` and `hh`, and its `tail`. Errors are at most that header's
# largest.
new_pass_state <- function(frame, error, score = NULL) {
  d <- ncol(frame)
  list(
    frame = unit_columns(frame), error = rep_len(pmin(error, 0.25), d),
    last_step = 0 * frame, damping = rep(1, d), covariance = matrix(0, d, d),
    longest = 0, score = score, slope = NULL, hh = NULL, tail = NULL,
    passes = 0L, converged = TRUE
  )
}

# From under two standard errors away, one step is as good as any number. But
# while the variance still falls fast, the score can be made sharper yet.
refine_by_passes <- function(job, state) {
  d <- ncol(state$frame)
  if (d %in% c(0L, job$whitening$rank)) {
    return(state)
  }
  if (is.null(state$score)) {
    state$tail <- score_pass(job, state$frame)$tail
  }
  # The error that the score was fitted for. A subsample's is always refitted.
  fitted_for <- rep(Inf, d)
  for (pass in seq_len(job$control$max_iter)) {
    free <- pass <= most_free_passes
    if (all(free, !is.null(state$tail), any(state$error < fitted_for / 2))) {
      fitted_for <- state$error
      state <- refit_score(job, state)
    }
    before <- diag(state$covariance)
    state <- newton_pass(job, state, if (free) 1.3 else 0.7)
    state$converged <- all(
      is.finite(fitted_for), state$longest < 3,
      diag(state$covariance) >= before / 3
    )
    if (state$converged) break
  }
  state
}

newton_pass <- function(job, state, most_growth) {
  pass <- score_pass(job, state$frame, state$score)
  state <- .Call(C_newton_step, state, pass$means, most_growth)
  # A step leaves a small share of its own length still to go.
  state$error <- pmin(state$error + 0.02 * colSums(state$last_step^2), 0.25)
  state[c("slope", "tail")] <- list(pass$means$slope, pass$tail)
  state$hh <- pass$means$hh
  state$passes <- state$passes + 1L
  state
}

# Projections `u` and their `weights`. Up to `count` held rows stand for the
# bulk and the tail's rows for the rest, so that even a rare cluster or a thin
# edge is well represented.
stratified_projections <- function(job, state, count) {
  n <- job$source$n
  tail <- state$tail
  bulk <- which(tail$in_bulk)
  bulk <- bulk[even_positions(length(bulk), count)]
  shares <- row_weights(job$sample$weights[bulk], length(bulk))
  weights <- c(
    shares * max(n - sum(tail$stands_for), 1) / sum(shares), tail$stands_for
  )
  u <- rbind(
    product(job$sample$y, state$frame)[bulk, , drop = FALSE],
    product(tail$y, state$frame)
  )
  list(u = u, weights = weights)
}

pass_details <- function(job, state) {
  if (is.null(state$slope)) {
    return(list())
  }
  rows <- stratified_projections(job, state, 2000)
  score_details(state$score, rows$u, rows$weights, state[c("slope", "hh")])
}

refit_score <- function(job, state) {
  sweep_scratch(job$source)
  # The sample grows with the data, as its scratch may.
  count <- max(7000, min(job$source$n / 24, cell_count(job$source) / 1200))
  rows <- stratified_projections(job, state, count)
  u <- rows$u
  weights <- rows$weights
  sharp <- !is.null(state$slope) && max(diag(state$slope)) > sharp_information
  for (round in seq_len(if (sharp && ncol(u) > 1L) 2L else 0L)) {
    turn <- .Call(C_align_axes, u, weights, state$error)
    turn <- turn / rep(sqrt(colSums((state$frame %*% turn)^2)), each = ncol(u))
    state$frame <- state$frame %*% turn
    u <- product(u, turn)
  }
  mixtures <- !sharp || rests_on_mixtures(state$score)
  state$score <- fit_score(u, weights, state$error, mixtures)
  state$last_step[] <- 0
  state$damping[] <- 1
  state
}

# Mixtures are slow to fit to sharp edges, and profiles describe those better.
rests_on_mixtures <- function(score) {
  mixtures <- Filter(function(term) term$kind == "mixture", score$terms)
  shares <- rowsum(
    c(0, join_parts(mixtures, "weights")), c(1, join_parts(mixtures, "axes"))
  )
  max(shares) > 0.5
}

# The `tail`, a sample of the rows outside the bulk, each of which `stands_for`
# some weight; and given a score, the `means` that a Newton step takes.
score_pass <- function(job, frame, score = NULL) {
  report_progress(job$source, "stepping on all rows")
  sweep_scratch(job$source)
  n <- job$source$n
  bulk <- bulk_limits(product(job$sample$y, frame), score, n)
  parts <- over_tables(
    job$source, table_score_sums, job$whitening, frame, score, bulk$limits,
    job$control$threads
  )
  tail <- list(y = bind_parts(parts, "y"), in_bulk = bulk$inside)
  for (name in c("rows", "shard", "weights", "stands_for")) {
    tail[[name]] <- join_parts(parts, name)
  }
  sums <- Reduce(add_sums, lapply(parts, `[[`, "sums"))
  list(tail = tail, means = if (!is.null(score)) {
    curved_means(sums, frame, n, job$sample$size)
  })
}

# The score has no linear part in the rows that it was fitted to. This takes out
# the little that it has in all of them.
curved_means <- function(sums, frame, n, size) {
  uh <- crossprod(frame, sums$yh / n)
  linear <- solve(crossprod(frame), uh)
  list(
    yh = sums$yh / n - frame %*% linear, slope = sums$slope / n - linear,
    hh = sums$hh / sums$squares - tcrossprod(sums$h / n) -
      crossprod(uh, linear),
    size = size
  )
}

add_sums <- function(a, b) Map(`+`, a, b)

# Rows leave the bulk where the score has detail to learn: when |u|^2 is `far`
# or `near` (a cusp), or when a sharp score's |h|^2 is `steep`. Far rows are
# kept at a `rate`, and the others all.
bulk_limits <- function(u, score, n) {
  size <- row_squares(u)
  share <- min(1 / 32, 12000 / n)
  limits <- list(
    far = upper_limit(size, 1 / 256), near = -upper_limit(-size, share / 3),
    steep = Inf, rate = min(1, 1500 * 256 / n)
  )
  h <- if (!is.null(score)) score_values(score, u)
  if (!is.null(h) && max(diag(h$slope)) > sharp_information) {
    limits$steep <- upper_limit(row_squares(h$value), share)
  }
  list(limits = limits, inside = !outside_bulk(size, h, limits))
}

outside_bulk <- function(size, h, limits) {
  outside <- size > limits$far | size < limits$near
  if (is.finite(limits$steep)) {
    outside <- outside | row_squares(h$value) > limits$steep
  }
  outside
}

# The margin keeps tied values on one side, whatever their rounding.
upper_limit <- function(x, share) {
  at <- ceiling(length(x) * (1 - share))
  limit <- sort.int(x, partial = at)[at]
  limit + 1e-4 * abs(limit)
}

table_score_sums <- function(table, whitening, frame, score, limits, threads) {
  map <- whitening$whitener %*% frame
  parts <- over_blocks(table, ncol(map), function(block, before) {
    u <- map_rows(block, whitening$center, map, threads)
    h <- if (!is.null(score)) score_values(score, u, block$weights)
    size <- row_squares(u)
    outer <- which(outside_bulk(size, h, limits))
    list(
      rows = before + outer, size = size[outer],
      sums = if (!is.null(h)) score_sums(block, h, whitening, threads)
    )
  })
  tail <- tail_sample(
    join_parts(parts, "size"), limits$far, limits$rate,
    (most_lone_rows + 1L) * ncol(map)
  )
  rows <- join_parts(parts, "rows")[tail$at]
  picked <- picked_rows(table, rows, whitening, threads)
  c(picked, list(
    stands_for = tail$weights * row_weights(picked$weights, length(rows)),
    sums = Reduce(add_sums, lapply(parts, `[[`, "sums"))
  ))
}

# Positions `at` and `weights` in three strata: the `whole` largest sizes, the
# other far rows, which are thinned at `rate`, and the rest.
tail_sample <- function(size, far, rate, whole) {
  far_count <- sum(size > far)
  ends <- c(0, min(whole, far_count), far_count, length(size))
  counts <- diff(ends)
  kept <- Map(even_positions, counts, ceiling(counts * c(1, rate, 1)))
  list(
    at = order(size, decreasing = TRUE)[unlist(Map(`+`, kept, ends[1:3]))],
    weights = rep(counts / lengths(kept), lengths(kept))
  )
}

row_squares <- function(u) .Call(C_row_squares, u)

score_sums <- function(table, h, whitening, threads) {
  weights <- row_weights(table$weights, table$n)
  weighted <- if (is.null(table$weights)) h$value else h$value * weights
  xh <- cross_rows(table, whitening$center, weighted, threads)
  list(
    yh = cross_product(whitening$whitener, xh), hh = cross_product(weighted),
    h = colSums(weighted), slope = h$slope * sum(weights),
    squares = sum(weights^2)
  )
}

# Lists `visit(block, rows before it)`.
over_blocks <- function(table, width, visit) {
  size <- max(2048L, 65536L %/% width)
  starts <- seq(0L, table$n - 1L, by = size)
  between_sweeps <- ceiling(cell_count(table) / 2e7)
  lapply(seq_along(starts), function(i) {
    if ((length(starts) - i) %% between_sweeps == 0) {
      sweep_scratch(table)
    }
    count <- min(size, table$n - starts[i])
    visit(table_block(table, starts[i], count), starts[i])
  })
}
