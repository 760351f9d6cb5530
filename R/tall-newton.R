# Newton steps on all the rows, along a score fitted to a weighted sample.

most_newton_passes <- 20L
tail_share <- 1 / 256
tail_size <- 1500L

refine_on_all <- function(tall, found) {
  d <- ncol(found$frame)
  if (d == 0L || d == tall$whitening$rank) {
    return(found)
  }
  if (is.null(found$score)) {
    found$tail <- newton_pass(tall, found)$tail
  }
  # The error that the score was fitted for. A subsample's is always refitted.
  blur <- rep(Inf, d)
  found$converged <- FALSE
  for (pass in seq_len(min(tall$control$max_iter, most_newton_passes))) {
    if (!is.null(found$tail) && any(found$error < blur / 2)) {
      blur <- found$error
      found$score <- fit_tall_score(tall, found)
    }
    found <- newton_step(found, newton_pass(tall, found), tall$source$n)
    # From within two standard errors, one step is as good as any number.
    if (all(is.finite(blur)) && found$surprise < 4) {
      found$converged <- TRUE
      break
    }
  }
  found
}

# The held rows stand for the bulk and the tail's rows for the rest, so that
# even a rare cluster is well represented.
fit_tall_score <- function(tall, found) {
  n <- tall$source$n
  tail <- found$tail
  bulk <- product(tall$held$y, found$frame)[tail$in_bulk, , drop = FALSE]
  bulk <- thin_rows(bulk, max(6000, n / 24))
  weight <- (n - sum(tail$weights)) / nrow(bulk)
  fit_score(
    rbind(bulk, product(tail$y, found$frame)),
    c(rep(weight, nrow(bulk)), tail$weights), found$error, tall$control$threads
  )
}

# Means of y h', h h', h and the Jacobian of the score h, and the `tail`: a
# weighted sample of the rows with the largest scores.
newton_pass <- function(tall, found) {
  report_progress(tall$source, "stepping on all rows")
  n <- tall$source$n
  size <- row_squares(product(tall$held$y, found$frame))
  bulk_count <- ceiling(length(size) * (1 - tail_share))
  edge <- sort.int(size, partial = bulk_count)[bulk_count] * (1 + 1e-6)
  parts <- over_tables(
    tall$source, table_newton_sums, tall$whitening, found$frame, found$score,
    edge, tail_size / n, tall$control$threads
  )
  result <- list(tail = list(
    y = bind_parts(parts, "y"), rows = join_parts(parts, "rows"),
    shard = join_parts(parts, "shard"), weights = join_parts(parts, "weights"),
    in_bulk = size <= edge
  ))
  for (name in if (!is.null(found$score)) c("yh", "hh", "h", "slope")) {
    result[[name]] <- add_parts(parts, name) / n
  }
  result
}

table_newton_sums <- function(table, whitening, frame, score, edge, rate,
                              threads) {
  map <- whitening$whitener %*% frame
  parts <- over_blocks(table, ncol(frame), function(block, before) {
    u <- map_rows(block, whitening$center, map, threads)
    size <- row_squares(u)
    far <- which(size > edge)
    c(
      list(far = before + far, size = size[far]),
      if (!is.null(score)) score_sums(block, u, score, whitening, threads)
    )
  })
  far <- join_parts(parts, "far")
  far <- far[order(join_parts(parts, "size"), decreasing = TRUE)]
  whole <- min(length(far), (most_lone_rows + 1L) * ncol(frame))
  thinned <- even_positions(length(far) - whole, ceiling(rate * table$n))
  weight <- (length(far) - whole) / length(thinned)
  rows <- far[c(seq_len(whole), whole + thinned)]
  c(
    picked_rows(table, rows, whitening, threads),
    list(weights = rep(c(1, weight), c(whole, length(thinned)))),
    sapply(c("yh", "hh", "h", "slope"), add_parts, parts = parts, simplify = FALSE)
  )
}

row_squares <- function(u) .Call(C_row_squares, u)

score_sums <- function(table, u, score, whitening, threads) {
  h <- score_values(score, u)
  xh <- .Call(C_cross_rows, table, whitening$center, h$value, threads)
  list(
    yh = cross_product(whitening$whitener, xh), hh = cross_product(h$value),
    h = colSums(h$value), slope = h$slope * table$n
  )
}

# Lists `visit(block, rows before it)`. R would let the blocks' scratch pile up
# to a share of the data's own size, so it is collected as we go.
over_blocks <- function(table, width, visit) {
  size <- max(2048L, 65536L %/% width)
  starts <- seq(0L, table$n - 1L, by = size)
  lapply(seq_along(starts), function(i) {
    if (i %% 4L == 0L && length(starts) > 4L) {
      gc(full = FALSE)
    }
    visit(table_block(table, starts[i], min(size, table$n - starts[i])), starts[i])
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
  scored <- diag(means$hh) > 0
  inverse <- inverse_slope(means$slope - linear, diag(spread), scored)
  step <- (frame %*% linear - means$yh) %*% inverse
  found$covariance <- crossprod(inverse, spread %*% inverse)
  diag(found$covariance)[!scored] <- n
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

# For the true score the slope equals the variance. A slope far below it is
# noise, and so are cross terms that would make the matrix singular.
inverse_slope <- function(slope, variance, scored) {
  size <- sqrt(ifelse(scored, pmax(diag(slope), 0.3 * variance, 1e-12), 1))
  scaled <- slope / tcrossprod(size) * tcrossprod(scored)
  diag(scaled) <- 0
  scaled <- scaled * min(1, 0.95 / norm(scaled, "2"))
  diag(scaled) <- 1
  solve(scaled) / tcrossprod(size)
}
