# The characteristic-function estimator of the thesis's chapter 2.

chf_control <- function(effort = 1, max_iter = 200L, tol = 1e-7) {
  list(
    effort = check_number(effort, 0.1, 100), max_iter = check_count(max_iter),
    tol = check_number(tol, 1e-12, 1)
  )
}

chf_fit <- function(y, d, start, control) {
  evidence <- NULL
  if (is.null(start)) {
    found <- search_subspace(y, d, control)
    start <- chf_best_start(y, found$starts, control)
    evidence <- found$evidence
  }
  run <- chf_descend(y, start, control)
  list(
    basis = run$basis, converged = run$converged, iterations = run$iterations,
    details = list(
      evidence = evidence, frame = run$basis, rows = nrow(y),
      moments = chf_moments(product(y, run$basis), control$threads)
    )
  )
}

chf_descend <- function(y, start, control) {
  .Call(C_chf_descend, y, start, control)
}

chf_evaluate <- function(y, basis, threads, exact = FALSE) {
  .Call(C_chf_evaluate, y, basis, exact, threads)
}

lowest <- function(runs) runs[[which.min(vapply(runs, `[[`, 0, "value"))]]

# The search looks for any departure from the Gaussian, and its best subspace
# can lie in the basin of a local minimum of this criterion. So each axis is in
# turn exchanged for others, on a share of the rows.
chf_best_start <- function(y, starts, control) {
  rough <- list(max_iter = 30L, tol = 5e-3, threads = control$threads)
  d <- ncol(starts[[1L]])
  share <- thin_rows(y, if (d > 2L) 1000L else 4000L)
  best <- lowest(lapply(starts, chf_descend, y = share, control = rough))
  others <- quasi_directions(ncol(y), ceiling(8 * control$effort))
  for (trial in seq_len(ncol(others))) {
    # Every other trial drops M's last eigenvector, the most Gaussian axis.
    axes <- best$basis %*% eigen(best$curvature, symmetric = TRUE)$vectors
    kept <- axes[, -(if (trial %% 2L == 1L) d else d - (trial / 2) %% d)]
    start <- orthonormal_columns(cbind(kept, others[, trial]))
    best <- lowest(list(best, chf_descend(share, start, rough)))
  }
  if (nrow(share) == nrow(y)) {
    return(best$basis)
  }
  # A share may be too small to show the signal that the search found.
  distant <- function(start) max(principal_angles(start, best$basis)) > 0.3
  rivals <- c(list(best$basis), Filter(distant, starts))
  lowest(lapply(rivals, chf_descend, y = y, control = rough))$basis
}
