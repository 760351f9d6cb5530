# Signals too weak for a subsample to show, such as a rare cluster or slightly
# heavy tails. The radial sums of all the rows point roughly at them, and passes
# over all the rows then climb their evidence.

least_climbing_passes <- 3L
most_climbing_passes <- 10L

# Below this Fisher information, the histogram of all the rows gives a better
# score than a model of a sample does.
faint_information <- 0.1

# Directions beside the `strong` ones, until there are `d` in all, or with
# `d = NULL` until they are noise: their `frame`, `evidence` (which may have a
# row more), `information` and `log_ratios`, which are 0 for noise.
weak_directions <- function(job, strong, doubtful, d) {
  wanted <- if (is.null(d)) job$whitening$rank else d
  weak <- list(frame = strong[, 0L, drop = FALSE])
  while ((had <- ncol(strong) + ncol(weak$frame)) < wanted) {
    top <- climb_margins(job, cbind(strong, weak$frame), doubtful)
    doubtful <- NULL
    passed <- sum(cumprod(passes_cutoff(top$evidence)))
    if (passed == 0L && is.null(d)) {
      weak$evidence <- rbind(weak$evidence, top$evidence[1L, ])
      break
    }
    real <- passed > 0L
    taken <- seq_len(min(if (real) passed else ncol(top$frame), wanted - had))
    weak <- list(
      frame = cbind(weak$frame, top$frame[, taken, drop = FALSE]),
      evidence = rbind(weak$evidence, top$evidence[taken, ]),
      information = c(weak$information, real * top$information[taken]),
      log_ratios = cbind(weak$log_ratios, real * top$log_ratios[, taken])
    )
  }
  weak
}

# Those that the subsample merely missed go through the Newton steps. Faint ones
# take their scores from their histograms, for one last step.
join_directions <- function(job, state, weak) {
  faint <- weak$information < faint_information
  restart <- function(added, error, score = NULL) {
    frame <- cbind(state$frame, weak$frame[, added, drop = FALSE])
    fresh <- new_pass_state(frame, c(state$error, error), score)
    replace(fresh, c("passes", "converged"), state[c("passes", "converged")])
  }
  if (!all(faint)) {
    error <- nrow(state$frame) / (job$sample$size * weak$information[!faint])
    state <- refine_by_passes(job, restart(!faint, error))
  }
  if (any(faint)) {
    score <- with_margins(state$score, weak$log_ratios[, faint, drop = FALSE])
    state <- newton_pass(job, restart(faint, rep(0, sum(faint)), score), 1)
  }
  state
}

# Orthonormal directions beside those of `found`, best first, with their
# `evidence`, `log_ratios`, and Fisher `information` beyond the Gaussian's.
climb_margins <- function(job, found, doubtful) {
  before <- ncol(found)
  starts <- radial_starts(job$sample$radial, found)
  frame <- starts$frame
  power <- starts$power
  room <- nrow(found) - before - ncol(frame)
  for (j in seq_len(min(length(doubtful) / nrow(found), room))) {
    frame <- cbind(frame, beside(found, doubtful[, j, drop = FALSE]))
    power <- c(power, 0)
  }
  log_ratios <- outer(margin_nodes(), power, `^`)
  best <- -Inf
  for (pass in seq_len(most_climbing_passes)) {
    margins <- margin_pass(job, frame, log_ratios, before)
    ranked <- order(margins$evidence, decreasing = TRUE)
    evidence <- passes_evidence(job, margins, ranked, before)
    log_ratios <- smoothed(margins$log_ratios[, ranked, drop = FALSE])
    frame <- beside(found, (frame + margins$step)[, ranked, drop = FALSE])
    # Directions that are noise climb too, but gain little.
    leading <- seq_len(max(1L, sum(passes_cutoff(evidence))))
    reached <- sum(evidence$evidence[leading])
    stalled <- pass > 1L && reached < best + 2 + 0.02 * abs(best)
    if (stalled && pass >= least_climbing_passes) {
      break
    }
    best <- reached
  }
  list(
    frame = frame, evidence = evidence, log_ratios = log_ratios,
    information = slope_squares(margins$counts[, ranked], log_ratios)
  )
}

# Bumps at single rows of a thin tail would hold a direction where it is, and
# make it look better known than it is.
smoothed <- function(log_ratios) {
  taps <- stats::dnorm(-18:18, sd = 8)
  nodes <- nrow(log_ratios)
  padded <- log_ratios[pmin(pmax(-17:(nodes + 18), 1L), nodes), , drop = FALSE]
  stats::filter(padded, taps / sum(taps))[18L + seq_len(nodes), , drop = FALSE]
}

# The directions of the heaviest tails, the most skewness and the lightest
# tails, each with the power of u whose mean it should first climb.
radial_starts <- function(sums, found) {
  r <- nrow(sums)
  q <- r - ncol(found)
  rest <- complement(found)
  scatter <- product(sums[, seq_len(r), drop = FALSE], rest)
  axes <- eigen(cross_product(rest, scatter), symmetric = TRUE)$vectors
  if (q <= 4L) {
    return(list(frame = rest %*% axes, power = rep(4, q)))
  }
  skew <- crossprod(rest, sums[, r + 1L])
  starts <- cbind(axes[, q], skew, axes[, c(q - 1L, 1L)])
  list(frame = unit_columns(rest %*% starts), power = c(4, 3, 4, 4))
}

# `frame` made orthonormal, and orthogonal to `found`.
beside <- function(found, frame) {
  orthonormal_columns(cbind(found, frame))[, ncol(found) + seq_len(ncol(frame)),
    drop = FALSE
  ]
}

# Each direction's `evidence` on all rows and the `log_ratios` of its density
# to the Gaussian's; its `gradients`, `curvatures` and Newton `step` are for the
# ratios given.
margin_pass <- function(job, frame, log_ratios, before) {
  report_progress(job$source, "looking for weak signals in all rows")
  sweep_scratch(job$source)
  whitening <- job$whitening
  sums <- Reduce(`+`, over_tables(
    job$source, table_margin_sums, whitening$center,
    whitening$whitener %*% frame, log_ratios, job$control$threads
  ))
  nodes <- nrow(log_ratios)
  sizes <- rep(job$sample$size, ncol(frame))
  if (!is.null(job$sample$design)) {
    sizes <- effective_sizes(job$sample$design, frame, whitening$n)
  }
  margins <- judge_margins(
    sums, whitening$n, sizes, whitening$rank - before,
    heaviest_share(job$sample$weights) * job$sample$n / whitening$n
  )
  margins$sizes <- sizes
  # A power of u may be the wrong way up, and its curvature then says so.
  curvatures <- sums[nodes + 2L, ]
  gradients <- crossprod(whitening$whitener, sums[-seq_len(nodes + 2L), ])
  uphill <- gradients * rep(sign(curvatures), each = nrow(frame))
  c(margins, list(
    counts = sums[seq_len(nodes), , drop = FALSE], gradients = gradients,
    curvatures = curvatures,
    step = .Call(C_ascent_steps, frame, uphill, abs(curvatures))
  ))
}

# The mean squared slope of the log ratios, between the nodes.
slope_squares <- function(counts, log_ratios) {
  between <- as.matrix(counts)[-1L, , drop = FALSE] - diff(counts) / 2
  slopes <- diff(log_ratios) / diff(margin_nodes())
  colSums(between * slopes^2) / colSums(between)
}

passes_evidence <- function(job, margins, ranked, before) {
  evidence_table(
    margins$evidence[ranked], min(margins$sizes), job$whitening$rank,
    job$control, before
  )
}

# For a given basis: the better of what its margins show in all the rows and
# what it shows, with dependence, in the held ones.
whole_evidence <- function(job, basis) {
  evidence <- sample_evidence(job$sample, basis, job$control)
  if (!all(passes_cutoff(evidence))) {
    flat <- matrix(0, length(margin_nodes()), ncol(basis))
    whole <- margin_pass(job, basis, flat, 0L)$evidence
    evidence$evidence <- pmax(evidence$evidence, sort(whole, decreasing = TRUE))
  }
  evidence
}
