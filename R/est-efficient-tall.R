# The default method on many rows: search a subsample, then use all the rows in
# a few passes, each of which returns sums and a bounded sample.

# The rows that a quick search takes, and a wide one. Both sizes, and the share
# that is held, were chosen by inst/bench/tall.R and tall-accuracy.R.
quick_rows <- function(rank) max(3000, 40 * rank)
wide_rows <- function(rank) max(16000, 2 * quick_rows(rank))

most_held_cells <- 4e6

efficient_held_rows <- function(n, rank) {
  wide <- wide_rows(rank)
  share <- min(n / 24, 65536, most_held_cells / rank)
  if (n <= 1.25 * wide) n else max(wide, share)
}

# With more components than this, their axes are most of what a fit gives, and
# are worth all the rows. It is FEW_AXES in src/score/model.h.
few_components <- 8L

# Passes save little when nearly every direction is signal, so data of moderate
# size are then held whole.
needs_all_rows <- function(sample, task) {
  rank <- sample$whitening$rank
  moderate <- as.double(sample$whitening$n) * rank <= most_held_cells
  if (sample$complete || is.null(task$estimator$fit_by_passes) || !moderate) {
    return(FALSE)
  }
  d <- if (is.null(task$start)) task$d else NCOL(task$start)
  if (is.null(d)) {
    rank > few_components && is_crowded(sample)
  } else {
    d > few_components
  }
}

efficient_by_passes <- function(source, sample, d, start, control) {
  job <- list(
    source = source, sample = sample, whitening = sample$whitening,
    control = control
  )
  rank <- job$whitening$rank
  if (is.null(start) && isTRUE(d %in% c(0L, rank))) {
    start <- if (d == 0L) diag(1, rank, 0L) else all_subsample_axes(job)
  }
  if (is.null(start)) {
    strong <- subsample_directions(job, d)
    weak <- weak_directions(job, strong$state$frame, strong$doubtful, d)
    state <- join_directions(job, strong$state, weak)
    evidence <- rbind(strong$evidence, weak$evidence)
    evidence$component <- seq_len(nrow(evidence))
    rownames(evidence) <- NULL
  } else {
    state <- refine_by_passes(job, new_pass_state(start, 0.01))
    evidence <- whole_evidence(job, start)
  }
  if (is.null(state$tail)) {
    state$tail <- if (ncol(state$frame) == 0L) {
      sample
    } else {
      score_pass(job, state$frame)$tail
    }
  }
  sweep_scratch(source)
  estimate <- new_estimate(
    state$frame, state$converged, state$passes,
    allow_for_unscored(state$covariance), state$score, evidence,
    details = pass_details(job, state),
    turnable = ncol(if (is.null(start)) strong$state$frame else start),
    extreme = state$tail
  )
  if (estimate$turnable > few_components) {
    turned <- seq_len(estimate$turnable)
    estimate$basis[, turned] <- turn_by_passes(job, estimate$basis[, turned])
    estimate$turnable <- 0L
  }
  estimate
}

# A start for the axes when d is the rank.
all_subsample_axes <- function(job) {
  found <- search_subsample(job, wide_rows(job$whitening$rank), NULL)
  seen <- orthonormal_columns(found$white$whitening$whitener %*% found$start)
  cbind(seen, complement(seen))
}

# The directions that a subsample supports, refined on all the rows: their
# `state` and `evidence`, and others that are `doubtful`.
subsample_directions <- function(job, d) {
  report_progress(job$source, "searching a subsample")
  rank <- job$whitening$rank
  if (length(unique(thin_rows(job$sample$y, quick_rows(rank))[, 1L])) == 1L) {
    return(list(state = new_pass_state(diag(1, rank, 0L), 0)))
  }
  search <- if (!is.null(d)) search_subsample(job, quick_rows(rank), d)
  if (is.null(d) || ncol(search$start) < d) {
    search <- search_subsample(job, wide_rows(rank), d)
  }
  sweep_scratch(job$source)
  white <- search$white
  back <- white$whitening$whitener
  k <- ncol(search$start)
  state <- new_pass_state(back %*% search$start, 0.01)
  if (k > 0L && k < ncol(back)) {
    # The passes over all the rows will finish the job.
    control <- list(max_iter = 3L, weights = white$weights)
    rough <- efficient_fit(white$y, k, search$start, control)
    error <- diag(rough$covariance) * (ncol(back) - k)
    state <- new_pass_state(back %*% rough$frame, error, rough$score)
  }
  c(search[c("evidence", "doubtful")], list(
    state = refine_by_passes(job, state)
  ))
}

# A subsample is whitened afresh, as the search expects exactly white rows.
search_subsample <- function(job, count, d) {
  sweep_scratch(job$source)
  white <- whiten_share(job$sample, count, job$control$threads)
  found <- search_sample(white, d, job$control)
  start <- found$basis
  evidence <- found$evidence[seq_len(ncol(start)), ]
  # A narrow pass is left for all the rows to judge, unless it rests on
  # dependence, which their margins would not show.
  trusted <- evidence$evidence > 2 * evidence$cutoff + 30 |
    passes_cutoff(evidence) &
      evidence$evidence > marginal_evidence(product(fair_rows(white), start))
  kept <- seq_along(trusted) <= max(0L, which(trusted))
  others <- cbind(start[, !kept, drop = FALSE], found$runner_up)
  list(
    white = white, start = start[, kept, drop = FALSE],
    evidence = evidence[kept, ], doubtful = white$whitening$whitener %*% others
  )
}

unit_columns <- function(a) a / rep(sqrt(colSums(a^2)), each = nrow(a))

cell_count <- function(source) as.double(source$n) * length(source$columns)

# R lets dead scratch pile up to a share of the data's own size. Collecting the
# young objects takes a millisecond or two.
sweep_scratch <- function(source) {
  if (cell_count(source) >= 4e6) gc(full = FALSE)
}

# A stage on a complete sample takes a few times its size.
sweep_held <- function(sample) {
  if (sample$complete && length(sample$y) >= 1e6) gc(full = FALSE)
}
