# The default method on many rows: search a subsample, then use all the rows in
# a few passes, each of which returns sums and a bounded sample.

# The rows that a quick search takes, that a wide one takes, and that are held.
tall_sizes <- function(n, r) {
  quick <- max(3000, 40 * r)
  wide <- max(16000, 2 * quick)
  held <- max(wide, min(n / 24, 65536, 4e6 / r))
  list(quick = quick, wide = wide, held = held)
}

is_tall <- function(whitening) {
  whitening$n > 1.25 * tall_sizes(whitening$n, whitening$rank)$wide
}

cell_count <- function(source) as.double(source$n) * length(source$columns)

# R lets dead scratch pile up to a share of the data's own size. Collecting the
# young objects takes a millisecond or two.
sweep_scratch <- function(source) {
  if (cell_count(source) >= 4e6) {
    gc(full = FALSE)
  }
}

# One pass for the radial `sums` and about `count` whitened rows `y`, with their
# numbers. These are evenly spaced in the order of their lengths, so neither the
# order of the data nor their coordinates affect which are taken.
hold_rows <- function(source, whitening, count, threads) {
  report_progress(source, "sampling rows")
  parts <- over_tables(source, table_sample, whitening, round(count), threads)
  list(
    y = bind_parts(parts, "y"), rows = join_parts(parts, "rows"),
    shard = join_parts(parts, "shard"), sums = add_parts(parts, "sums")
  )
}

table_sample <- function(table, whitening, count, threads) {
  radial <- radial_sums(table, whitening, threads)
  positions <- even_positions(whitening$n, count) - table$rows_before
  positions <- positions[positions >= 1 & positions <= table$n]
  rows <- order(radial$norms, method = "radix")[positions]
  c(picked_rows(table, rows, whitening, threads), list(sums = radial$sums))
}

picked_rows <- function(table, rows, whitening, threads) {
  picked <- table_rows(table, rows)
  list(
    y = map_rows(picked, whitening$center, whitening$whitener, threads),
    rows = if (is.null(table$shard)) rows else row_labels(table, rows),
    shard = rep(table$shard, length(rows))
  )
}

add_parts <- function(parts, name) Reduce(`+`, lapply(parts, `[[`, name))

join_parts <- function(parts, name) unlist(lapply(parts, `[[`, name))

bind_parts <- function(parts, name) {
  parts <- lapply(parts, `[[`, name)
  if (length(parts) == 1L) parts[[1L]] else do.call(rbind, parts)
}

thin_rows <- function(y, count) {
  if (nrow(y) <= count) {
    return(y)
  }
  y[even_positions(nrow(y), round(count)), , drop = FALSE]
}

estimate_tall <- function(source, whitening, task) {
  sizes <- tall_sizes(source$n, whitening$rank)
  held <- hold_rows(source, whitening, sizes$held, task$control$threads)
  if (nrow(without_repeats(held$y)) < nrow(held$y)) {
    # So few rows are distinct that the held ones say it all.
    estimate <- estimate_held(held, task, whitening)
    return(replace(estimate, "n_used", source$n))
  }
  tall <- list(
    source = source, whitening = whitening, held = held, sizes = sizes,
    control = task$control
  )
  found <- if (!is.null(task$start)) {
    take_start(tall, task$start)
  } else if (!is.null(task$d) && task$d %in% c(0L, whitening$rank)) {
    take_start(tall, diag(1, whitening$rank, task$d))
  } else {
    add_weak_directions(tall, sample_directions(tall, task$d), task$d)
  }
  tall_estimate(tall, found)
}

# What is known of the subspace is a list of `frame` (r by d unit axes), `error`
# (each axis's expected squared error), `evidence`, and after a refinement its
# `score`, `covariance`, `tail`, `passes` and `converged`. The first `turnable`
# axes show in the held rows, and `doubtful` ones are yet to be judged.
new_directions <- function(frame, error, evidence, turnable = ncol(frame)) {
  list(
    frame = frame, error = rep_len(error, ncol(frame)), evidence = evidence,
    turnable = turnable, passes = 0L, converged = TRUE
  )
}

take_start <- function(tall, start) {
  evidence <- whole_evidence(tall, start)
  refine_on_all(tall, new_directions(start, 0.01, evidence))
}

# The directions that a subsample supports, refined on all the rows.
sample_directions <- function(tall, d) {
  report_progress(tall$source, "searching a subsample")
  if (length(unique(thin_rows(tall$held$y, tall$sizes$quick)[, 1L])) == 1L) {
    return(new_directions(diag(1, tall$whitening$rank, 0L), 0, NULL))
  }
  search <- if (!is.null(d)) search_sample(tall, tall$sizes$quick, d)
  if (is.null(d) || ncol(search$start) < d) {
    search <- search_sample(tall, tall$sizes$wide, d)
  }
  sweep_scratch(tall$source)
  white <- search$white
  k <- ncol(search$start)
  found <- new_directions(white$whitener %*% search$start, 0, search$evidence)
  found$doubtful <- search$doubtful
  if (k > 0L && k < white$rank) {
    # The passes over all the rows will finish the job.
    rough <- replace(tall$control, "max_iter", 3L)
    details <- efficient_fit(white$y, k, search$start, rough)$details
    found$frame <- white$whitener %*% details$frame
    found$score <- details$score
    spread <- colSums(details$frame * (details$acov %*% details$frame))
    found$error <- pmin(spread * (white$rank - k) / white$n, 0.25)
  }
  found$frame <- unit_columns(found$frame)
  refine_on_all(tall, found)
}

# A subsample is whitened afresh, as the search expects exactly white rows.
search_sample <- function(tall, count, d) {
  sweep_scratch(tall$source)
  white <- whiten_again(thin_rows(tall$held$y, count), tall$control$threads)
  search <- search_subspace(
    white$y, min(d, white$rank), tall$control,
    stop_at_noise = is.null(d)
  )
  start <- search$starts[[1L]]
  evidence <- search$evidence[seq_len(ncol(start)), ]
  # A narrow pass is left for all the rows to judge, unless it rests on
  # dependence, which their margins would not show.
  passed <- passes_cutoff(evidence)
  trusted <- evidence$evidence > 2 * evidence$cutoff + 30 |
    passed & evidence$evidence > marginal_evidence(product(white$y, start))
  kept <- seq_along(trusted) <= max(0L, which(trusted))
  list(
    white = white, start = start[, kept, drop = FALSE],
    evidence = evidence[kept, ],
    doubtful = white$whitener %*% start[, !kept, drop = FALSE]
  )
}

unit_columns <- function(a) a / rep(sqrt(colSums(a^2)), each = nrow(a))

# In the form that new_fit() takes.
tall_estimate <- function(tall, found) {
  sweep_scratch(tall$source)
  held <- tall$held
  d <- ncol(found$frame)
  basis <- orthonormal_columns(found$frame)
  extreme <- if (d == 0L) held else found$tail
  if (is.null(extreme)) {
    extreme <- newton_pass(tall, list(frame = found$frame))$tail
  }
  details <- list(frame = found$frame)
  if (!is.null(found$covariance)) {
    dual <- found$frame %*% solve(crossprod(found$frame))
    details$acov <- dual %*% tcrossprod(found$covariance, dual)
    details$score <- found$score
    details$model <- paste(collapse = " + ", c(
      if (!is.null(found$score)) describe_score(found$score),
      if (isTRUE(found$faint)) "histograms of all the rows"
    ))
  }
  found$evidence$component <- seq_len(nrow(found$evidence))
  rownames(found$evidence) <- NULL
  details$evidence <- found$evidence
  list(
    basis = basis, converged = found$converged, iterations = found$passes,
    details = details, evidence = found$evidence,
    turnable = min(found$turnable, d), scores = product(held$y, basis),
    extreme = c(
      list(scores = product(extreme$y, basis)), extreme[c("rows", "shard")]
    ),
    sample = kept_sample(held$y, held$rows, held$shard), n_used = tall$source$n
  )
}
