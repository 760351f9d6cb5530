# The exact region: its rows, and an ellipsoid that approximates it for
# printing and plotting.

exact_accepts <- function(y, basis, level, threads) {
  tilt <- tilt_test(y, basis, threads)
  joint_p(tilt$p, 1) > 1 - level &&
    exact_result(tilt, threads)$p.value > 1 - level
}

# The default estimate lies near the middle of the region.
exact_region <- function(fit, level) {
  refuse_design(fit$design, "An exact region")
  y <- all_rows(fit)
  holds <- function(basis) exact_accepts(y, basis, level, fit$control$threads)
  accepted <- holds(fit$basis)
  own <- accepted && fit$method == default_method
  best <- if (own) fit else refit_rows(fit, y, default = TRUE)
  if (!accepted && !holds(best$basis) && !model_is_tenable(fit)) {
    return(list(rows = y, centre = fit$basis, angle = NA_real_))
  }
  centre <- best$basis %*% polar_factor(crossprod(best$basis, fit$basis))
  guess <- tilt_covariance(best, centre) *
    stats::qchisq(level, fit$d * (fit$rank - fit$d))
  c(
    list(rows = y, accepts_estimate = accepted),
    survey_region(holds, centre, guess, fit$basis)
  )
}

# Follows rays from the centre, along each axis of the Wald ellipsoid `guess`,
# and straight away from the estimate.
survey_region <- function(holds, centre, guess, estimate) {
  d <- ncol(centre)
  q <- nrow(centre) - d
  axes <- eigen(guess, symmetric = TRUE)
  radii <- pmin(sqrt(pmax(axes$values, 1e-16)), 1)
  outward <- quasi_directions(q, min(q, 3L))
  outward <- cbind(outward, -outward)
  edges <- list()
  follow <- function(direction, guess) {
    reach <- edge_along(holds, centre, direction, guess)
    edges[[length(edges) + 1L]] <<- apply_tilt(centre, reach * direction)
    reach
  }
  surveyed <- seq_len(min(d, 3L))
  stretch <- vapply(surveyed, function(k) {
    rays <- if (k == 1L) outward else outward[, c(1L, ncol(outward) / 2L + 1L)]
    mean(apply(matrix(rays, q), 2L, function(ray) {
      follow(outer(ray, axes$vectors[, k]), radii[[k]])
    })) / radii[[k]]
  }, 0)
  radii <- radii * stretch[pmin(seq_len(d), 3L)]
  away <- -tilt_between(centre, estimate)
  if (norm(away, "2") > radii[[1L]] / 100) {
    follow(away / norm(away, "2"), radii[[1L]])
  }
  list(
    centre = centre, across = diag(q),
    within = axes$vectors %*% (radii^2 * t(axes$vectors)),
    angle = max(unlist(lapply(edges, principal_angles, estimate)))
  )
}

# The angle at which a ray leaves the region, to about 2%.
edge_along <- function(holds, centre, direction, guess) {
  inside <- 0
  outside <- Inf
  angle <- min(guess, pi / 2)
  while (inside < pi / 2 && outside > 1.04 * inside && outside > 1e-9) {
    if (holds(apply_tilt(centre, angle * direction))) {
      inside <- angle
    } else {
      outside <- angle
    }
    # Steps lengthen with the distance from the guess until the edge is passed.
    leap <- 1.16 * max(angle / guess, guess / angle)
    angle <- if (inside == 0) {
      angle / leap
    } else {
      min(angle * leap, sqrt(inside * outside), pi / 2)
    }
  }
  min(sqrt(inside * outside), pi / 2)
}
