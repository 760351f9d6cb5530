# The scores that show the groups: Fisher's discriminants, with the first two
# turned to the plane in which the fewest rows would be confused. Fisher's own
# first two favour the pairs of groups that are already far apart.

# The groups were fitted to these rows, so their narrow directions flatter them.
# A picture takes this many times the fit's ridge, if the groups keep this share
# of their distances.
picture_ridge <- 10
least_kept_distance <- 0.8
# A fit with this many more groups shows whether there is structure inside them.
finer_groups <- 4L
# In nats a row: more than spare groups gain in a mixture of ellipses.
least_finer_gain <- 0.15
plane_steps <- 60L

# Orthonormal columns in the candidate's space, best separating first.
group_axes <- function(search, candidate, mixture) {
  space <- candidate$space
  q <- ncol(space$y)
  k <- length(mixture$shares)
  if (k == 1L || q == 1L) {
    return(first_columns(diag(q), 2L))
  }
  root <- picture_root(candidate, mixture)
  pairs <- group_pairs(mixture, root)
  finer <- finer_mixture(search, candidate, k)
  plane <- if (k == 2L) {
    pair_plane(pairs, finer, root, space)
  } else if (is.null(finer)) {
    clearest_plane(pairs)
  } else {
    clearest_plane(Map(cbind, pairs, group_pairs(finer, root)))
  }
  inside <- plane %*% widest_axes(crossprod(plane, pairs$gaps), pairs$weights)
  rest <- pairs$gaps - plane %*% crossprod(plane, pairs$gaps)
  axes <- cbind(inside, widest_axes(rest, pairs$weights))
  axes <- first_columns(axes, min(max(k - 1L, 2L), q))
  axes <- orthonormal_columns(root %*% axes)
  axes * rep(skew_sides(product(space$y, axes)), each = q)
}

# Takes the space to one in which the groups are round.
picture_root <- function(candidate, mixture) {
  scatter <- pooled_scatter(mixture)
  more <- picture_ridge * candidate$ridge / candidate$space$values
  plain <- inverse_root(scatter)
  ridged <- inverse_root(scatter + diag(more, length(more)))
  size <- function(root) sqrt(colSums(group_pairs(mixture, root)$gaps^2))
  kept <- mean(size(ridged) / (size(plain) + 1e-300))
  if (kept > least_kept_distance) ridged else plain
}

# A column for each pair of groups: the gap between their means, and its weight.
group_pairs <- function(mixture, root) {
  pairs <- utils::combn(length(mixture$shares), 2L)
  means <- crossprod(root, mixture$means)
  weights <- sqrt(mixture$shares[pairs[1L, ]] * mixture$shares[pairs[2L, ]])
  side <- function(i) means[, pairs[i, ], drop = FALSE]
  list(gaps = side(1L) - side(2L), weights = t(weights / sum(weights)))
}

widest_axes <- function(gaps, weights) {
  spread <- tcrossprod(gaps * rep(sqrt(weights), each = nrow(gaps)))
  eigen(spread, symmetric = TRUE)$vectors
}

# NULL unless it gains enough that the groups cannot be plain ellipses.
finer_mixture <- function(search, candidate, k) {
  space <- candidate$space
  more <- k + finer_groups
  if (nrow(space$y) < least_rows_per_group * more) {
    return(NULL)
  }
  starts <- plain_starts(search, more)
  finer <- best_candidate(space, starts, more, candidate$ridge)
  if (is.null(finer)) {
    return(NULL)
  }
  common <- function(labels) {
    fit_mixture(space, labels, max(labels), candidate$ridge, Inf, 2L)
  }
  finer <- common(finer$labels)
  gain <- (finer$log_likelihood - common(candidate$labels)$log_likelihood) /
    nrow(space$y)
  if (gain > chance_gain(space, more - k + 1L) + least_finer_gain) finer
}

# Two groups have one discriminant. The second axis is for the structure inside
# them, or else is the widest that is left.
pair_plane <- function(pairs, finer, root, space) {
  first <- widest_axes(pairs$gaps, 1)[, 1L]
  if (!is.null(finer)) {
    return(clearest_plane(group_pairs(finer, root), first))
  }
  spread <- solve(root, diag(sqrt(space$values)))
  cbind(first, widest_axes(spread - first %*% (first %*% spread), 1)[, 1L])
}

# Descends the weighted sum of pnorm(-distance / 2) over the pairs, which is the
# chance of taking a row for the other group's. The first axis may be `fixed`.
clearest_plane <- function(pairs, fixed = NULL) {
  gaps <- pairs$gaps
  weights <- drop(pairs$weights)
  free <- if (is.null(fixed)) gaps else gaps - fixed %*% (fixed %*% gaps)
  start <- widest_axes(free, weights / (colSums(gaps^2) + 1))
  plane <- orthonormal_columns(cbind(fixed, start)[, 1:2])
  for (step in seq_len(plane_steps)) {
    shown <- crossprod(gaps, plane)
    distances <- sqrt(rowSums(shown^2))
    pull <- weights * exp((min(distances)^2 - distances^2) / 8) /
      pmax.int(distances, 0.1)
    slope <- gaps %*% (pull * shown)
    whole <- sqrt(sum(slope^2))
    slope <- slope - plane %*% crossprod(plane, slope)
    if (!is.null(fixed)) slope[, 1L] <- 0
    size <- sqrt(sum(slope^2))
    if (size <= 1e-6 * whole) break
    plane <- plane + 0.3 * (1 - step / plane_steps)^2 * slope / size
    plane[, 1L] <- plane[, 1L] / sqrt(sum(plane[, 1L]^2))
    second <- plane[, 2L] - plane[, 1L] * sum(plane[, 1L] * plane[, 2L])
    plane[, 2L] <- second / sqrt(sum(second^2))
  }
  plane
}
