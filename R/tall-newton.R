# Newton steps on all the rows, along a score fitted to a weighted sample.

most_newton_passes <- 20L

# A score with more Fisher information than this has sharp edges.
sharp_information <- 15

refine_on_all <- function(tall, found) {
  d <- ncol(found$frame)
  if (d %in% c(0L, tall$whitening$rank)) {
    return(found)
  }
  if (is.null(found$score)) {
    found$tail <- newton_pass(tall, found)$tail
  }
  # The error that the score was fitted for. A subsample's is always refitted.
  blur <- rep(Inf, d)
  for (pass in seq_len(min(tall$control$max_iter, most_newton_passes))) {
    if (!is.null(found$tail) && any(found$error < blur / 2)) {
      blur <- found$error
      found$frame <- align_edges(found$frame, found$slope)
      sweep_scratch(tall$source)
      found$score <- fit_tall_score(tall, found)
    }
    before <- found$covariance
    found <- newton_step(found, newton_pass(tall, found), tall$source$n)
    found$converged <- all(is.finite(blur)) && has_settled(found, before)
    if (found$converged) break
  }
  found
}

# From under two standard errors away, one step is as good as any number. But
# while the variance still falls fast, the score can be made sharper yet.
has_settled <- function(found, covariance_before) {
  sharpening <- !is.null(covariance_before) &&
    any(diag(found$covariance) < diag(covariance_before) / 3)
  found$surprise < 3 && !sharpening
}

# A sharp edge shows only along an exact axis. The cross terms of the mean slope
# say how far such an axis is off inside the subspace.
align_edges <- function(frame, slope) {
  if (is.null(slope)) {
    return(frame)
  }
  own <- rep(diag(slope), each = nrow(slope))
  slightly_off <- own > sharp_information & abs(slope) < own / 20
  turn <- ifelse(slightly_off, slope / own, 0)
  diag(turn) <- 1
  unit_columns(frame %*% turn)
}

# The held rows stand for the bulk and the tail's rows for the rest, so that
# even a rare cluster or a thin edge is well represented.
fit_tall_score <- function(tall, found) {
  n <- tall$source$n
  tail <- found$tail
  bulk <- product(tall$held$y, found$frame)[tail$in_bulk, , drop = FALSE]
  # The sample grows with the data, as its scratch may.
  count <- max(7000, min(n / 24, cell_count(tall$source) / 1200))
  bulk <- thin_rows(bulk, count)
  weight <- (n - sum(tail$weights)) / nrow(bulk)
  fit_score(
    rbind(bulk, product(tail$y, found$frame)),
    c(rep(weight, nrow(bulk)), tail$weights), found$error,
    mixtures = needs_mixtures(found)
  )
}

# Mixtures are slow to fit to sharp edges, and profiles describe those better.
needs_mixtures <- function(found) {
  if (is.null(found$slope) || max(diag(found$slope)) < sharp_information) {
    return(TRUE)
  }
  mixtures <- Filter(function(term) term$kind == "mixture", found$score$terms)
  shares <- rowsum(
    c(0, join_parts(mixtures, "weights")), c(1, join_parts(mixtures, "axes"))
  )
  max(shares) > 0.5
}

# Means of y h', h h', h and the Jacobian of the score h, and the `tail`: a
# weighted sample of the rows outside the bulk.
newton_pass <- function(tall, found) {
  report_progress(tall$source, "stepping on all rows")
  sweep_scratch(tall$source)
  n <- tall$source$n
  bulk <- bulk_limits(product(tall$held$y, found$frame), found$score, n)
  parts <- over_tables(
    tall$source, table_newton_sums, tall$whitening,
    list(frame = found$frame, score = found$score), bulk$limits,
    tall$control$threads
  )
  tail <- list(y = bind_parts(parts, "y"), in_bulk = bulk$inside)
  for (name in c("rows", "shard", "weights")) {
    tail[[name]] <- join_parts(parts, name)
  }
  sums <- Reduce(add_sums, lapply(parts, `[[`, "sums"))
  c(lapply(sums, `/`, n), list(tail = tail))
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

table_newton_sums <- function(table, whitening, model, limits, threads) {
  map <- whitening$whitener %*% model$frame
  parts <- over_blocks(table, ncol(map), function(block, before) {
    u <- map_rows(block, whitening$center, map, threads)
    h <- if (!is.null(model$score)) score_values(model$score, u)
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
  c(picked_rows(table, rows, whitening, threads), list(
    weights = tail$weights, sums = Reduce(add_sums, lapply(parts, `[[`, "sums"))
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
  xh <- .Call(C_cross_rows, table, whitening$center, h$value, threads)
  list(
    yh = cross_product(whitening$whitener, xh), hh = cross_product(h$value),
    h = colSums(h$value), slope = h$slope * table$n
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

# Solves mean(z h') = 0 to first order. `surprise` is the longest step, squared,
# in units of its axis's squared standard error.
newton_step <- function(found, means, n) {
  frame <- found$frame
  q <- nrow(frame) - ncol(frame)
  uh <- crossprod(frame, means$yh)
  linear <- solve(crossprod(frame), uh)
  spread <- means$hh - tcrossprod(means$h) - crossprod(uh, linear)
  found$slope <- means$slope - linear
  # A slope that noise could give does not hold its axis in place.
  least <- sqrt(2 * q / n * pmax(diag(spread), 0))
  held <- diag(found$slope) > least
  inverse <- inverse_slope(found$slope, held)
  step <- (frame %*% linear - means$yh) %*% inverse
  found$covariance <- crossprod(inverse, spread %*% inverse)
  diag(found$covariance)[!held] <- n
  expected <- pmax(q * diag(found$covariance) / n, 1e-12)
  moved <- colSums(step^2)
  trust <- pmin(1, 0.5 / sqrt(moved))
  found$frame <- unit_columns(frame + step * rep(trust, each = nrow(step)))
  # A step leaves a small share of its own length still to go.
  found$error <- pmin(expected + 0.02 * moved, 0.25)
  found$surprise <- max(moved / expected)
  found$tail <- means$tail
  found$passes <- found$passes + 1L
  found
}

# For the axes that are `held`; the others stay. Noise in the cross terms must
# not make the matrix singular.
inverse_slope <- function(slope, held) {
  size <- sqrt(ifelse(held, diag(slope), 1))
  scaled <- slope / tcrossprod(size) * tcrossprod(held)
  diag(scaled) <- 0
  scaled <- scaled * min(1, 0.95 / norm(scaled, "2"))
  diag(scaled) <- 1
  solve(scaled) / tcrossprod(size) * tcrossprod(held)
}
