# The axes, order and signs of the components: a rule on the scores alone.

# `u` holds white scores, and `loadings` (d by p) their correlations with the
# variables. Only the first `turnable` axes are turned. Returns the `rotation`
# to apply, each component's `negentropy`, and its `group`: dependent components
# share a number, and the numbers rise along the components. An axis is `linked`
# if it depends on another at all, and the `rule` says which equations the axes
# solve.
orient_scores <- function(u, loadings, turnable = ncol(u), threads = 1L) {
  d <- ncol(u)
  if (d == 0L) {
    return(list(rotation = diag(0), negentropy = numeric(), group = integer()))
  }
  axes <- .Call(C_orient, u, as.integer(turnable), threads)
  rotation <- axes$rotation
  signs <- axis_signs(axes$skewness, crossprod(rotation, loadings))
  strength <- pmax(axes$evidence, 0) / nrow(u)
  best <- order(strength, decreasing = TRUE, method = "radix")
  group <- linked_groups(is_linked(axes$dependence), best)
  best <- best[order(group[best], method = "radix")]
  list(
    rotation = (rotation * rep(signs, each = d))[, best, drop = FALSE],
    negentropy = strength[best], group = group[best],
    linked = (rowSums(axes$dependence > weakest_link) > 0)[best],
    rule = list(information = axes$information[best], held = axes$held[best])
  )
}

# The rotation that makes white scores most nearly independent. The climb starts
# from their own axes and thins their rows, so the data should fix both.
independent_axes <- function(u, threads = 1L) {
  .Call(C_orient, u, ncol(u), threads)$rotation
}

# The dependence of a pair is about twice its mutual information. A spherical t
# law with 3 degrees of freedom must make a link. Among many real components
# most pairs are a little dependent, and a link must also stand out from those,
# unless it is strong.
weakest_link <- 0.04
strong_link <- 0.3

is_linked <- function(dependence) {
  common <- if (ncol(dependence) > few_components) {
    stats::quantile(dependence[lower.tri(dependence)], 0.9, names = FALSE)
  }
  dependence > min(max(weakest_link, 3 * common), strong_link)
}

# Numbers the sets of linked axes, in the order in which `ranking` meets them.
linked_groups <- function(linked, ranking) {
  group <- integer(length(ranking))
  for (axis in ranking) {
    number <- max(group) + 1L
    reached <- axis[group[axis] == 0L]
    while (length(reached) > 0L) {
      group[reached] <- number
      beside <- rowSums(linked[, reached, drop = FALSE]) > 0
      reached <- which(beside & group == 0L)
    }
  }
  group
}

# Skewed to the right. Scores that mirror each other exactly cannot settle a
# sign, so there the variable that is most correlated with them does.
axis_signs <- function(lean, loadings) {
  for (k in which(abs(lean) < 1e-7)) {
    lean[k] <- loadings[k, which.max(abs(loadings[k, ]))]
  }
  1 - 2 * (lean < 0)
}
