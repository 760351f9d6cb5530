# What dependence and unequal weights do to the evidence. It is worked out from
# a pilot: a bounded share of the rows, in their order and with their subjects.

# Stretches of consecutive rows show short lags, and evenly spaced rows show
# long ones. Subjects are taken whole, or thinned if they are long. These sizes
# keep the test for a series under a twentieth of a fit's time.
detection_rows <- 4096L
stretch_rows <- 32768L
spaced_rows <- 2048L
subject_rows <- 8192L

# Covariates that use less than this share of the rows change nothing.
least_adjusted_share <- 0.01

# `unit_squares` is the sum of the subjects' squared weights, over n.
new_source_design <- function(serial, weighted = FALSE, subjects = 0L,
                              unit_squares = 0, timed = FALSE,
                              may_filter = !weighted && subjects < 2L) {
  stopifnot(is.null(serial) || is.logical(serial), subjects >= 0L)
  list(
    serial = serial, weighted = weighted, subjects = subjects,
    unit_squares = unit_squares, timed = timed, may_filter = may_filter,
    adjusted_share = 0
  )
}

is_designed <- function(design) {
  any(
    design$weighted, design$subjects > 0L, design$serial,
    design$adjusted_share > least_adjusted_share
  )
}

pilot_part <- function(table, rows, whitening) {
  if (!is.null(rows)) table <- table_rows(table, rows)
  list(
    y = map_rows(table, whitening$center, whitening$whitener, 1L),
    weights = table$weights, units = table$units,
    places = data_rows(table, seq_len(table$n))
  )
}

merge_pilot <- function(parts) {
  list(
    y = bind_parts(parts, "y"), weights = join_parts(parts, "weights"),
    units = join_parts(parts, "units"), places = join_parts(parts, "places")
  )
}

# The table's rows at these `positions` of the source, subject by subject.
ordered_part <- function(table, positions, whitening) {
  rows <- positions - table$rows_before
  rows <- rows[rows >= 1 & rows <= table$n]
  if (!is.null(table$units)) rows <- order(table$units, method = "radix")[rows]
  pilot_part(table, rows, whitening)
}

# Its share of four stretches of `count` rows in all, or of all the rows.
table_stretches <- function(table, whitening, count) {
  n <- whitening$n
  if (n <= count && is.null(table$units)) {
    return(pilot_part(table, NULL, whitening))
  }
  starts <- round((n - count / 4) * 0:3 / 3)
  at <- if (n <= count) seq_len(n) else outer(seq_len(count / 4), starts, `+`)
  ordered_part(table, at, whitening)
}

# The errors of short subjects are cluster-robust, whatever their order, and the
# adjustment for small blocks would itself make their rows look like a series.
detection_part <- function(table, whitening, design) {
  long <- design$subjects <= whitening$n / 50 & design$adjusted_share < 0.1
  if (is.null(design$serial) && isTRUE(long)) {
    table_stretches(table, whitening, max(detection_rows, 40 * whitening$rank))
  }
}

table_pilot <- function(table, whitening, design) {
  n <- whitening$n
  # Every step-th subject, and of those rows every skip-th.
  step <- as.integer(max(min(n %/% subject_rows, design$subjects %/% 256L), 1))
  skip <- ceiling(n / step / 8 / subject_rows)
  chosen <- which(table$units %% step == 0)
  list(
    fine = if (design$serial || design$subjects == 0L) {
      count <- if (design$serial) stretch_rows else subject_rows
      table_stretches(table, whitening, count)
    },
    coarse = if (design$serial && n > 2L * spaced_rows) {
      ordered_part(table, seq(1, n, by = n %/% spaced_rows), whitening)
    },
    subjects = if (design$subjects > 0L) {
      chosen <- chosen[order(table$units[chosen], method = "radix")]
      pilot_part(table, chosen[seq_along(chosen) %% skip == 0], whitening)
    }
  )
}

without_copies <- function(part, copies) {
  first <- if (!is.null(copies)) which(!duplicated(row_squares(part$y)))
  if (is.null(first)) part else lapply(part, take_rows, first)
}

# The design of a sample, or NULL if its rows are independent and equal. To that
# of the source it adds a verdict on `serial` from the `stretches`, the `pilot`,
# and the effective `size`. `kish` is the size that weights alone leave.
sample_design <- function(source, stretches, whitening, kish, copies) {
  design <- source$design
  if (!is.null(design) && is.null(design$serial)) {
    y <- without_copies(merge_pilot(stretches), copies)$y
    design$serial <- !is.null(y) &&
      is_series(y, whitening$inverse_whitener, design$timed)
  }
  if (!is_designed(design)) {
    return(NULL)
  }
  if (design$weighted && kish <= whitening$rank + 2) {
    abort(
      "`weights` are so uneven that the rows are worth only ", signif(kish, 2L),
      ", for ", counted(whitening$rank, "variable"), "."
    )
  }
  parts <- over_tables(source, table_pilot, whitening, design)
  pilot <- lapply(stats::setNames(nm = names(parts[[1L]])), function(name) {
    merge_pilot(lapply(parts, `[[`, name))
  })
  n <- whitening$n
  design$may_filter <- design$may_filter && design$serial
  design[c("pilot", "n", "held", "kish")] <- list(pilot, n, n, kish)
  axes <- diag(whitening$rank)
  if (design$serial) {
    design <- with_series(design, without_copies(pilot$fine, copies), copies)
    axes <- eigen(lag_one_products(design$series$fine), TRUE)$vectors
  }
  count <- if (design$serial) 5L else 3L
  some <- unique(round(seq(1, ncol(axes), length.out = count)))
  effects <- design_effects(design, axes[, some, drop = FALSE])
  design$size <- n / stats::median(effects$total)
  if (design$serial) {
    # The subspace comes from the rows themselves, so a random walk has none.
    design$may_filter <- design$may_filter &&
      design$size > max(50, 10 * whitening$rank)
    design$block <- block_rows(effects$reach, n)
    design$spacing <- ceiling(max(effects$total / effects$own))
  }
  design
}

# The `whole` rows are those that follow enough others with no gap.
with_series <- function(design, fine, copies) {
  whole <- which(diff(fine$places, filter_order) == filter_order) + filter_order
  design$series <- list(
    fine = fine$y, coarse = if (is.null(copies)) design$pilot$coarse$y,
    whole = whole, n = design$n
  )
  design$may_filter <- design$may_filter &&
    length(whole) > 2 * ncol(fine$y) + 20
  design
}

# The design in coordinates where a direction g was `map %*% g`, for `held`
# rows.
design_within <- function(design, map, held = design$held) {
  if (!is.null(design)) {
    design$map <- if (is.null(design$map)) map else design$map %*% map
    design$held <- held
  }
  design
}

# Sums over blocks miss a share reach / rows of the variance, which is kept to a
# tenth while there are 20 blocks.
block_rows <- function(reach, n) {
  ceiling(min(max(10 * reach, n^(1 / 3)), n / 20))
}

# For each unit direction, by how much the variance of its evidence's terms
# exceeds that in n independent rows of equal weight: in `total`, and by each
# row's `own` weight. A series also has the `reach` of its autocorrelations.
design_effects <- function(design, directions) {
  if (!is.null(design$map)) directions <- design$map %*% directions
  own <- rep(design$n / design$kish, ncol(directions))
  part <- design$pilot[[if (design$subjects > 0L) "subjects" else "fine"]]
  if (design$weighted || design$subjects > 0L) {
    u <- product(part$y, directions)
    terms <- evidence_terms(u)
  }
  if (design$weighted) own <- own * weight_effects(terms, part$weights)
  total <- own
  if (design$subjects > 0L) {
    pairs <- design$unit_squares - design$n / design$kish
    total <- own + pairs * subject_correlations(u, terms, part$units)
  }
  series <- if (design$serial) series_effects(design$series, directions)
  if (design$serial) total <- pmax(total, own * series$total)
  total <- total / (1 - design$adjusted_share)
  list(total = total, own = own, reach = series$reach)
}

# The evidence's leading terms, Hermite polynomials, bounded as its shapes are.
evidence_terms <- function(u) {
  u[] <- pmin.int(pmax.int(u, -3.5), 3.5)
  square <- u * u
  list(u * (square - 3), square * (square - 6) + 3)
}

# Weights that depend on a direction fall unevenly on its terms. This is the
# worst term's variance over what Kish's count allows.
weight_effects <- function(terms, weights) {
  ratios <- lapply(terms, function(h) {
    squares <- weights * h * h
    colSums(weights * squares) / colSums(squares)
  })
  pmax(do.call(pmax, ratios) * sum(weights) / sum(weights^2), 1)
}

# The correlation of the terms within a subject. For Gaussian rows with
# intraclass correlation r it is at most r^3; the terms' own also see a
# subject's trend or a stray subject.
subject_correlations <- function(u, terms, units) {
  sizes <- tabulate(match(units, units))
  h <- centred(do.call(cbind, c(list(u), terms)))
  squares <- colSums(h * h)
  pairs <- colSums(rowsum(h, units, reorder = FALSE)^2) - squares
  r <- pairs / max(sum(sizes * (sizes - 1)), 1) / (squares / nrow(h) + 1e-300)
  r <- matrix(r, ncol(u))
  pmin(pmax(abs(r[, 1L])^3, r[, 2L], r[, 3L]), 1)
}

# The number of independent rows that `held` of the design's rows are worth
# along each direction. Holding fewer adds to the noise of weights alone.
effective_sizes <- function(design, directions, held = design$held) {
  effects <- design_effects(design, directions)
  1 / (effects$own / held + (effects$total - effects$own) / design$n)
}
