# The axes, order and signs of the components: a rule on the scores alone.

# `u` holds white scores, and `loadings` (d by p) their correlations with the
# variables. Returns the `rotation` to apply, and each component's `negentropy`.
orient_scores <- function(u, loadings) {
  d <- ncol(u)
  if (d == 0L) {
    return(list(rotation = diag(0), negentropy = numeric()))
  }
  rotation <- diag(1)
  if (d > 1L) {
    rotation <- .Call(C_independent_axes, u, rep(1 / nrow(u), nrow(u)))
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

# Skewed to the right. Scores that mirror each other exactly cannot settle a
# sign, so there the variable that is most correlated with them does.
axis_signs <- function(u, loadings) {
  lean <- colMeans(u * u * u)
  for (k in which(abs(lean) < 1e-7)) {
    lean[k] <- loadings[k, which.max(abs(loadings[k, ]))]
  }
  1 - 2 * (lean < 0)
}
