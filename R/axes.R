# The axes, order and signs of the components: a rule on the scores alone.

# `u` holds white scores, and `loadings` (d by p) their correlations with the
# variables. Only the first `turnable` axes are turned. Returns the `rotation`
# to apply, and each component's `negentropy`.
orient_scores <- function(u, loadings, turnable = ncol(u)) {
  d <- ncol(u)
  if (d == 0L) {
    return(list(rotation = diag(0), negentropy = numeric()))
  }
  rotation <- diag(d)
  if (turnable > 1L) {
    turned <- seq_len(turnable)
    rotation[turned, turned] <- independent_axes(u[, turned])
  }
  u <- product(u, rotation)
  signs <- axis_signs(u, crossprod(rotation, loadings))
  strength <- negentropy(u * rep(signs, each = nrow(u)))
  best <- order(strength, decreasing = TRUE, method = "radix")
  list(
    rotation = (rotation * rep(signs, each = d))[, best, drop = FALSE],
    negentropy = strength[best]
  )
}

# The work grows with the square of d, so many rows are thinned, evenly in the
# order of their lengths.
independent_axes <- function(u) {
  count <- max(4096, 3e5 %/% ncol(u)^2)
  if (nrow(u) > count) {
    u <- u[order(row_squares(u))[even_positions(nrow(u), count)], ]
  }
  .Call(C_independent_axes, u, rep(1 / nrow(u), nrow(u)))
}

# Skewed to the right. Scores that mirror each other exactly cannot settle a
# sign, so there the variable that is most correlated with them does.
axis_signs <- function(u, loadings) {
  lean <- colMeans(u * u * u)
  for (k in which(abs(lean) < 1e-7)) {
    lean[k] <- loadings[k, which.max(abs(loadings[k, ]))]
  }
  1 - 2 * (lean < 0)
}
