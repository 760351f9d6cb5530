# Signals too weak for a subsample to show, such as a rare cluster or slightly
# heavy tails. The radial sums of all the rows point roughly at them, and passes
# over all the rows then climb their evidence.

least_climbing_passes <- 3L
most_climbing_passes <- 10L

# Adds directions until there are `d`, or with `d = NULL` until they are noise.
add_weak_directions <- function(tall, found, d) {
  had <- ncol(found$frame)
  wanted <- if (is.null(d)) tall$whitening$rank else d
  while (ncol(found$frame) < wanted) {
    weak <- climb_margins(tall, found$frame)
    passed <- sum(cumprod(passes_cutoff(weak$evidence)))
    if (passed == 0L && is.null(d)) {
      found$evidence <- rbind(found$evidence, weak$evidence[1L, ])
      break
    }
    count <- if (passed > 0L) passed else ncol(weak$frame)
    taken <- seq_len(min(count, wanted - ncol(found$frame)))
    found$frame <- cbind(found$frame, weak$frame[, taken, drop = FALSE])
    found$error <- c(found$error, rep(0.01, length(taken)))
    found$evidence <- rbind(found$evidence, weak$evidence[taken, ])
  }
  if (ncol(found$frame) == had) {
    return(found)
  }
  found[c("score", "covariance", "slope", "tail")] <- NULL
  refine_on_all(tall, found)
}

# Orthonormal directions beside those of `known`, best first, with `evidence`.
climb_margins <- function(tall, known) {
  before <- ncol(known)
  starts <- radial_starts(tall$held$sums, known)
  frame <- starts$frame
  log_ratios <- outer(.Call(C_margin_nodes), starts$power, `^`)
  best <- -Inf
  for (pass in seq_len(most_climbing_passes)) {
    margins <- margin_pass(tall, frame, log_ratios, before)
    ranked <- order(margins$evidence, decreasing = TRUE)
    evidence <- tall_evidence(tall, margins$evidence[ranked], before)
    # Directions that are noise climb too, but gain little.
    leading <- seq_len(max(1L, sum(passes_cutoff(evidence))))
    reached <- sum(evidence$evidence[leading])
    settled <- reached < best + 2 + 0.02 * abs(reached)
    if (pass == most_climbing_passes || pass >= least_climbing_passes && settled) {
      break
    }
    best <- reached
    log_ratios <- margins$log_ratios[, ranked, drop = FALSE]
    frame <- beside(known, (frame + margins$step)[, ranked, drop = FALSE])
  }
  list(frame = frame[, ranked, drop = FALSE], evidence = evidence)
}

# The directions of the heaviest tails, the most skewness and the lightest
# tails, each with the power of u whose mean it should first climb.
radial_starts <- function(sums, known) {
  r <- nrow(sums)
  q <- r - ncol(known)
  rest <- qr.Q(qr(known), complete = TRUE)[, r - q + seq_len(q), drop = FALSE]
  scatter <- cross_product(rest, product(sums[, seq_len(r), drop = FALSE], rest))
  axes <- eigen(scatter, symmetric = TRUE)$vectors
  if (q <= 4L) {
    return(list(frame = rest %*% axes, power = rep(4, q)))
  }
  starts <- cbind(axes[, q], crossprod(rest, sums[, r + 1L]), axes[, c(q - 1L, 1L)])
  list(frame = unit_columns(rest %*% starts), power = c(4, 3, 4, 4))
}

# `frame` made orthonormal, and orthogonal to `known`.
beside <- function(known, frame) {
  orthonormal_columns(cbind(known, frame))[, ncol(known) + seq_len(ncol(frame)),
    drop = FALSE
  ]
}

# Each direction's `evidence` on all the rows, the `log_ratios` of its density to
# the Gaussian's, and its Newton `step` for the log ratios given.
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
  margins <- .Call(
    C_judge_margins, sums[seq_len(nodes), , drop = FALSE], whitening$n, choices
  )
  margins$evidence <- margins$evidence + sums[nodes + 1L, ]
  pull <- crossprod(whitening$whitener, sums[-seq_len(nodes + 2L), , drop = FALSE])
  pull <- pull - frame * rep(colSums(frame * pull), each = nrow(frame))
  curvature <- sums[nodes + 2L, ]
  size <- pmax(abs(curvature), sqrt(colSums(pull^2)), 1e-300)
  margins$step <- pull / rep(ifelse(curvature < 0, -size, size), each = nrow(pull))
  margins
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
    flat <- matrix(0, length(.Call(C_margin_nodes)), ncol(basis))
    whole <- margin_pass(tall, basis, flat, 0L)$evidence
    evidence$evidence <- pmax(evidence$evidence, sort(whole, decreasing = TRUE))
  }
  evidence
}
