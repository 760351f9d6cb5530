# The exact region: its rows, and an ellipsoid that approximates it for
# printing and plotting.

exact_accepts <- function(y, basis, level, threads, whole = TRUE) {
  tilt <- tilt_test(y, basis, threads)
  joint_p(tilt$p, 1) > 1 - level &&
    (!whole || exact_result(tilt, threads)$p.value > 1 - level)
}

# The cells, of rows by variables by components, that the survey's rays may
# share. Each row and each test has an overhead. They were set by the times
# of inst/bench/rivals.R.
surveyed_cells <- 7e5

affordable_rays <- function(y, d) {
  surveyed_cells %/% (d * (3e4 + nrow(y) * (ncol(y) + 40)))
}

# In few rows the exact test can accept a subspace that has lost a clear signal.
# The default region also asks for a share of what the fit has beyond noise,
# less the optimism of a peak. NULL if that leaves nothing to ask for.
least_evidence <- function(fit, y, level) {
  own <- basis_evidence(y, fit$basis, fit$control)
  least <- (1 - most_lost_share) * sum(own$evidence - own$cutoff) -
    stats::qchisq(level, tilt_df(fit$basis)) / 2
  if (least > 0) least
}

has_evidence <- function(y, basis, least, control) {
  is.null(least) || sum(basis_evidence(y, basis, control)$evidence) >= least
}

# If the model is known to be `tenable`, no signal is missed near the fit, and
# the tilt alone is tested there.
exact_membership <- function(fit, y, level, tenable, least) {
  function(basis) {
    whole <- !tenable || is_apart(basis, list(fit$basis))
    (!whole || has_evidence(y, basis, least, fit$control)) &&
      exact_accepts(y, basis, level, fit$control$threads, whole)
  }
}

# The default estimate lies near the middle of the region.
exact_region <- function(fit, level, tenable = FALSE) {
  refuse_design(fit$design, "An exact region")
  y <- all_rows(fit)
  least <- if (tenable) least_evidence(fit, y, level)
  holds <- exact_membership(fit, y, level, tenable, least)
  accepted <- holds(fit$basis)
  own <- accepted && fit$method == default_method
  best <- if (own) fit else refit_rows(fit, y, default = TRUE)
  if (!accepted && !tenable && !holds(best$basis) && !model_is_tenable(fit)) {
    return(list(rows = y, centre = fit$basis, angle = NA_real_))
  }
  centre <- facing(best$basis, fit$basis)
  guess <- tilt_covariance(best, centre) *
    stats::qchisq(level, fit$d * (fit$rank - fit$d))
  c(
    list(rows = y, accepts_estimate = accepted, least_evidence = least),
    survey_region(holds, centre, guess, fit$basis, affordable_rays(y, fit$d))
  )
}

# Follows up to `count` rays from the centre, along the axes of the Wald
# ellipsoid `guess`, and straight away from the estimate. With many rows there
# are few or none, but the two regions then agree.
survey_region <- function(holds, centre, guess, estimate, count) {
  d <- ncol(centre)
  q <- nrow(centre) - d
  axes <- eigen(guess, symmetric = TRUE)
  radii <- pmin(sqrt(pmax(axes$values, 1e-16)), 1)
  rays <- survey_rays(q, d, count)
  tilts <- Map(function(k, way) {
    outer(rays$outward[, way], axes$vectors[, k])
  }, rays$axis, rays$way)
  guesses <- radii[rays$axis]
  away <- -tilt_between(centre, estimate)
  apart <- norm(away, "2")
  if (count > 0 && apart > radii[[1L]] / 100) {
    tilts <- c(tilts, list(away / apart))
    guesses <- c(guesses, radii[[1L]])
  }
  reaches <- vapply(seq_along(tilts), function(k) {
    edge_along(holds, centre, tilts[[k]], guesses[[k]])
  }, 0)
  edges <- Map(function(tilt, reach) {
    largest_angle(apply_tilt(centre, reach * tilt), estimate)
  }, tilts, reaches)
  stretches <- (reaches / guesses)[seq_along(rays$axis)]
  stretch <- vapply(split(stretches, rays$axis), mean, 0)
  if (count > 0) radii <- radii * stretch[pmin(seq_len(d), length(stretch))]
  list(
    centre = centre, across = diag(q),
    within = axes$vectors %*% (radii^2 * t(axes$vectors)),
    angle = min(max(unlist(edges), apart + radii[[1L]]), pi / 2)
  )
}

# Each ray's `axis`, and its `way` among the `outward` directions: both ways
# along each of three axes, and then more for the widest.
survey_rays <- function(q, d, count) {
  outward <- quasi_directions(q, min(q, 3L))
  ways <- ncol(outward)
  axis <- c(rep(seq_len(min(d, 3L)), each = 2L), rep(1L, 2L * ways - 2L))
  more <- seq_len(ways)[-1L]
  way <- c(rep(c(1L, ways + 1L), min(d, 3L)), rbind(more, ways + more))
  list(
    outward = cbind(outward, -outward), axis = utils::head(axis, count),
    way = utils::head(way, count)
  )
}

# The angle at which a ray leaves the region, to about 2%.
edge_along <- function(holds, centre, direction, guess) {
  .Call(C_edge_along, holds, centre, complement(centre), direction, guess)
}
