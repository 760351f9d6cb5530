# From a sample of white rows to a subspace, by any method.

# An estimate is in the white coordinates of its source. The columns of `frame`
# span the subspace, and `covariance` (d by d, or NULL) is that of their errors
# along any one direction of the complement. `score` is a model on those axes,
# and `details` are the method's own. The first `turnable` axes show in the
# sample, and `extreme` is another sample that holds the farthest rows.
new_estimate <- function(frame, converged = TRUE, iterations = 0L,
                         covariance = NULL, score = NULL, evidence = NULL,
                         details = list(), turnable = ncol(frame),
                         extreme = NULL) {
  d <- ncol(frame)
  stopifnot(
    is.double(frame), is.logical(converged), is.list(details), turnable <= d,
    is.null(covariance) || nrow(covariance) == d,
    is.null(score) || ncol(score$linear) == d
  )
  list(
    frame = frame, basis = orthonormal_columns(frame), converged = converged,
    iterations = iterations, covariance = covariance, score = score,
    evidence = evidence, details = details, turnable = turnable,
    extreme = extreme
  )
}

# To coordinates in which a direction g is `map %*% g`.
transport <- function(estimate, map) {
  estimate$frame <- map %*% estimate$frame
  estimate$basis <- polar_factor(map %*% estimate$basis)
  estimate
}

# The estimate's covariance for the tilts of the axes of `basis`.
tilt_covariance <- function(estimate, basis = estimate$basis, widening = 1) {
  back <- sqrt(widening) * solve(crossprod(basis, estimate$frame))
  crossprod(back, estimate$covariance %*% back)
}

# Adds the `scores` of rows that stand for all n, and those of the extreme rows.
with_scores <- function(estimate, sample, n) {
  extreme <- estimate$extreme
  estimate$n_used <- if (sample$complete || !is.null(extreme)) n else sample$n
  same <- is.null(extreme) && is.null(sample$weights)
  if (is.null(extreme)) extreme <- sample
  estimate$scores <- product(fair_rows(sample), estimate$basis)
  estimate$extreme <- list(
    scores = if (same) estimate$scores else product(extreme$y, estimate$basis),
    rows = extreme$rows, shard = extreme$shard, weights = extreme$weights,
    n = if (sample$complete) sample$n else n
  )
  estimate
}

# For a sample that is exactly white, under its weights.
estimate_white <- function(sample, task, is_unwanted = function(...) FALSE) {
  control <- task$control
  rank <- ncol(sample$y)
  sweep_held(sample)
  found <- search_for(sample, task)
  sweep_held(sample)
  start <- if (is.null(found)) task$start else found$basis
  d <- if (is.null(start)) task$d else ncol(start)
  estimate <- if (d %in% c(0L, rank)) {
    new_estimate(if (is.null(start)) diag(1, rank, d) else start)
  } else if (is.null(found)) {
    run_estimator(sample, task, d, start)
  } else if (is_unwanted(new_estimate(start))) {
    new_estimate(start)
  } else {
    if (!is.null(task$d)) {
      start <- task$estimator$from_search(sample$y, start, control)
    }
    run_estimator(sample, task, d, start)
  }
  estimate$evidence <- if (!is.null(found$evidence)) {
    found$evidence
  } else if (is.null(task$variables)) {
    sample_evidence(sample, estimate$basis, control)
  }
  estimate
}

# What the search finds, or NULL if the task needs none. With d at the rank
# there is no subspace to find, but the axes start from the search's directions;
# a refit has no use for axes.
search_for <- function(sample, task) {
  d <- task$d
  if (!is.null(task$start) || isTRUE(d == 0L)) {
    return(NULL)
  }
  if (isTRUE(d == ncol(sample$y))) {
    if (d > 1L && is.null(task$variables)) search_all_axes(sample, task$control)
  } else if (is.null(d) || !is.null(task$estimator$from_search)) {
    search_sample(sample, d, task$control)
  }
}

# The search stops at noise, and any axes do for the rest. The `evidence` is
# NULL unless the search has judged them all.
search_all_axes <- function(sample, control) {
  found <- search_sample(sample, NULL, control)
  basis <- cbind(found$basis, found$runner_up)
  rest <- complement(basis)
  list(
    basis = cbind(basis, rest), evidence = if (ncol(rest) == 0L) found$evidence
  )
}

# A method that takes no weights gets each row in proportion to its weight.
run_estimator <- function(sample, task, d, start) {
  control <- task$control
  control$moments_known <- sample$whitening$moments_known
  control$variables <- sample$whitening$inverse_whitener
  if (!is.null(task$variables)) {
    control$variables <- control$variables %*% task$variables
  }
  control$weights <- sample$weights
  control$size <- effective_rows(sample$weights, sample$n)
  y <- if (task$estimator$weighted) sample$y else fair_rows(sample)
  task$estimator$fit(y, d, start, control)
}

# A subsample is whitened afresh. It can lack a rare value, and so a direction,
# which then comes last and has an unknown error.
estimate_subsample <- function(sample, task) {
  white <- whiten_share(
    sample, Inf, task$control$threads, sample$whitening$moments_known
  )
  inner <- white$whitening
  if (isTRUE(task$d > inner$rank)) {
    seen <- orthonormal_columns(inner$whitener)
    frame <- cbind(seen, complement(seen))[, seq_len(task$d), drop = FALSE]
    evidence <- sample_evidence(sample, frame, task$control)
    return(new_estimate(frame, covariance = diag(task$d), evidence = evidence))
  }
  if (!is.null(task$start)) {
    task$start <- orthonormal_columns(inner$inverse_whitener %*% task$start)
  }
  white$whitening <- compose(sample$whitening, inner)
  transport(estimate_white(white, task), inner$whitener)
}
