efficient_control <- function(effort = 1, max_iter = 200L) {
  list(
    effort = check_number(effort, min = 0.1, max = 1000),
    max_iter = check_count(max_iter)
  )
}

efficient_fit <- function(y, d, start, control) {
  evidence <- NULL
  if (is.null(start)) {
    found <- search_subspace(y, d, control)
    start <- found$starts[[1L]]
    evidence <- found$evidence
  }
  refined <- .Call(C_refine, y, start, control$max_iter)
  frame <- refined$frame
  parts <- La.svd(frame)
  list(
    basis = parts$u %*% parts$vt,
    converged = refined$converged, iterations = refined$iterations,
    details = list(
      acov = frame_covariance(refined, parts, nrow(y)),
      score = refined$score, frame = frame,
      model = describe_score(refined$score), evidence = evidence
    )
  )
}

# G D G' from the covariance of the frame's oblique axes. An axis without a
# score could point anywhere in the complement.
frame_covariance <- function(refined, parts, n) {
  p <- nrow(parts$u)
  covariance <- refined$covariance * n / max(n - p, 1)
  unscored <- diag(covariance) == 0
  diag(covariance)[unscored] <- n
  dual <- parts$u %*% (parts$vt / parts$d)
  dual %*% tcrossprod(covariance, dual)
}
