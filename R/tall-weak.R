# Signals too weak for a subsample to show, such as a rare cluster or slightly
# heavy tails. The radial sums of all the rows point roughly at them, and passes
# over all the rows then climb their evidence.

least_climbing_passes <- 3L
most_climbing_passes <- 10L

# Below this Fisher information, the histogram of all the rows gives a better
# score than a model of a sample does.
faint_information <- 0.1

# Adds directions until there are `d`, or with `d = NULL` until they are noise.
add_weak_directions <- function(tall, found, d) {
  wanted <- if (is.null(d)) tall$whitening$rank else d
  weak <- list(frame = found$frame[, 0L, drop = FALSE])
  while ((had <- ncol(found$frame) + ncol(weak$frame)) < wanted) {
    top <- climb_margins(tall, cbind(found$frame, weak$frame), found$doubtful)
    found$doubtful <- NULL
    passed <- sum(cumprod(passes_cutoff(top$evidence)))
    if (passed == 0L && is.null(d)) {
      found$evidence <- rbind(found$evidence, top$evidence[1L, ])
      break
    }
    if (passed == 0L) {
      passed <- ncol(top$frame)
      top$variance[] <- tall$source$n
    }
    taken <- seq_len(min(passed, wanted - had))
    weak$frame <- cbind(weak$frame, top$frame[, taken, drop = FALSE])
    weak$variance <- c(weak$variance, top$variance[taken])
    found$evidence <- rbind(found$evidence, top$evidence[taken, ])
  }
  if (ncol(weak$frame) == 0L) found else join_directions(tall, found, weak)
}

# Those that the subsample merely missed go through the Newton steps.
join_directions <- function(tall, found, weak) {
  faint <- weak$variance > 1 / faint_information
  if (!all(faint)) {
    found$frame <- cbind(found$frame, weak$frame[, !faint, drop = FALSE])
    expected <- weak$variance[!faint] * nrow(found$frame) / tall$source$n
    found$error <- c(found$error, expected)
    found[c("score", "covariance", "slope", "tail")] <- NULL
    found <- refine_on_all(tall, found)
  }
  if (any(faint)) {
    strong <- seq_len(ncol(found$frame))
    found$frame <- cbind(found$frame, weak$frame[, faint, drop = FALSE])
    covariance <- diag(c(0 * strong, weak$variance[faint]), ncol(found$frame))
    covariance[strong, strong] <- found$covariance
    found$covariance <- covariance
    found$faint <- TRUE
    found$tail <- NULL
  }
  found
}

# Orthonormal directions beside those of `known`, best first, with `evidence`
# and `variance` (n times that of their error along any one other direction).
climb_margins <- function(tall, known, doubtful) {
  before <- ncol(known)
  starts <- radial_starts(tall$held$sums, known)
  frame <- starts$frame
  power <- starts$power
  room <- nrow(known) - before - ncol(frame)
  for (j in seq_len(min(length(doubtful) / nrow(known), room))) {
    frame <- cbind(frame, beside(known, doubtful[, j, drop = FALSE]))
    power <- c(power, 0)
  }
  log_ratios <- outer(margin_nodes(), power, `^`)
  best <- -Inf
  for (pass in seq_len(most_climbing_passes)) {
    margins <- margin_pass(tall, frame, log_ratios, before)
    ranked <- order(margins$evidence, decreasing = TRUE)
    evidence <- tall_evidence(tall, margins$evidence[ranked], before)
    log_ratios <- smoothed(margins$log_ratios[, ranked, drop = FALSE])
    frame <- beside(known, (frame + margins$step)[, ranked, drop = FALSE])
    # Directions that are noise climb too, but gain little.
    leading <- seq_len(max(1L, sum(passes_cutoff(evidence))))
    reached <- sum(evidence$evidence[leading])
    stalled <- pass > 1L && reached < best + 2 + 0.02 * abs(best)
    if (stalled && pass >= least_climbing_passes) {
      break
    }
    best <- reached
  }
  list(frame = frame, evidence = evidence, variance = margins$variance[ranked])
}

margin_nodes <- function() .Call(C_margin_nodes)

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
radial_starts <- function(sums, known) {
  r <- nrow(sums)
  q <- r - ncol(known)
  rest <- complement(known)
  scatter <- product(sums[, seq_len(r), drop = FALSE], rest)
  axes <- eigen(cross_product(rest, scatter), symmetric = TRUE)$vectors
  if (q <= 4L) {
    return(list(frame = rest %*% axes, power = rep(4, q)))
  }
  skew <- crossprod(rest, sums[, r + 1L])
  starts <- cbind(axes[, q], skew, axes[, c(q - 1L, 1L)])
  list(frame = unit_columns(rest %*% starts), power = c(4, 3, 4, 4))
}

# `frame` made orthonormal, and orthogonal to `known`.
beside <- function(known, frame) {
  orthonormal_columns(cbind(known, frame))[, ncol(known) + seq_len(ncol(frame)),
    drop = FALSE
  ]
}

# Each direction's `evidence` on all rows and the `log_ratios` of its density
# to the Gaussian's; its Newton `step` and `variance` are for the ratios given.
margin_pass <- function(tall, frame, log_ratios, before) {
  report_progress(tall$source, "looking for weak signals in all rows")
  sweep_scratch(tall$source)
  whitening <- tall$whitening
  sums <- Reduce(`+`, over_tables(
    tall$source, table_margin_sums, whitening$center,
    whitening$whitener %*% frame, log_ratios, tall$control$threads
  ))
  nodes <- nrow(log_ratios)
  choices <- rep_len(whitening$rank - as.integer(before), ncol(frame))
  counts <- sums[seq_len(nodes), , drop = FALSE]
  margins <- .Call(C_judge_margins, counts, whitening$n, choices)
  margins$evidence <- margins$evidence + sums[nodes + 1L, ]
  pull <- sums[-seq_len(nodes + 2L), , drop = FALSE]
  c(margins, margin_steps(
    frame, crossprod(whitening$whitener, pull) / whitening$n,
    sums[nodes + 2L, ] / whitening$n, pull_squares(counts, log_ratios),
    whitening$n
  ))
}

# The mean squared slope of the log ratios, between the nodes.
pull_squares <- function(counts, log_ratios) {
  between <- counts[-1L, , drop = FALSE] - diff(counts) / 2
  slopes <- diff(log_ratios) / diff(margin_nodes())
  colSums(between * slopes^2) / colSums(between)
}

# `pull` is the mean of y times the slope of the log ratio.
margin_steps <- function(frame, pull, curvature, squares, n) {
  linear <- colSums(frame * pull)
  pull <- pull - frame * rep(linear, each = nrow(frame))
  size <- pmax(abs(curvature), sqrt(colSums(pull^2)), 1e-100)
  list(
    step = pull / rep(ifelse(curvature < 0, -size, size), each = nrow(pull)),
    variance = pmin(pmax(squares - linear^2, 1e-12) / curvature^2, n)
  )
}

table_margin_sums <- function(table, center, map, log_ratios, threads) {
  .Call(C_margin_sums, table, center, map, log_ratios, threads)
}

tall_evidence <- function(tall, evidence, before = 0L) {
  whitening <- tall$whitening
  evidence_table(evidence, whitening$n, whitening$rank, tall$control, before)
}

# For a given basis: the better of what its margins show in all the rows and
# what it shows, with dependence, in the held ones.
whole_evidence <- function(tall, basis) {
  evidence <- basis_evidence(tall$held$y, basis, tall$control)
  if (!all(passes_cutoff(evidence))) {
    flat <- matrix(0, length(margin_nodes()), ncol(basis))
    whole <- margin_pass(tall, basis, flat, 0L)$evidence
    evidence$evidence <- pmax(evidence$evidence, sort(whole, decreasing = TRUE))
  }
  evidence
}
