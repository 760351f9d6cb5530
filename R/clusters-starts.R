# Partitions to start EM from. Principal components point to the groups in most
# real data, and only the search for non-Gaussian directions does in the rest.

# k-means sees standardised values capped here, so that tails draw no centre.
start_cap <- 2.5
k_means_tries <- 6L
# For more groups, the search would drop few of the leading components.
most_searched_groups <- 6L
most_narrow_axes <- 10L

k_means <- function(y, k) .Call(C_k_means, y, k, k_means_tries)

first_columns <- function(x, count) {
  x[, seq_len(min(count, ncol(x))), drop = FALSE]
}

distinct_partitions <- function(partitions) {
  unique(lapply(partitions, function(labels) match(labels, unique(labels))))
}

# An environment, as the fits for neighbouring k share their starts. `most` is
# the largest k that will be asked for.
new_group_search <- function(space, most, threads) {
  z <- clamp(space$z, start_cap)
  z <- z - rep(colMeans(z), each = nrow(z))
  axes <- principal_axes(z, ncol(space$y))
  wide <- product(z, axes$vectors)
  side <- skew_sides(wide)
  list2env(parent = emptyenv(), list(
    space = space, threads = threads, wide = wide, starts = list(),
    white = wide * rep(side / sqrt(axes$values), each = nrow(z)),
    narrow = searched_scores(
      space$y, min(most + 2L, most_narrow_axes), threads, TRUE
    )
  ))
}

searched_scores <- function(y, d, threads, stop_at_noise = FALSE) {
  d <- min(d, ncol(y))
  if (nrow(y) < ncol(y) + 2L) {
    return(first_columns(y, if (stop_at_noise) 0L else d))
  }
  sorted <- y[fixed_row_order(y), , drop = FALSE]
  found <- search_subspace(sorted, d, list(threads = threads), stop_at_noise)
  scores <- product(y, found$basis)
  scores[, !stop_at_noise | passes_cutoff(found$evidence), drop = FALSE]
}

# k-means on all the variables, and on leading components.
plain_starts <- function(search, k) {
  name <- as.character(k)
  if (is.null(search$starts[[name]])) {
    views <- lapply(k + c(-1L, 0L, 2L), first_columns, x = search$white)
    views <- c(list(search$wide), lapply(unique(views), clamp, start_cap))
    search$starts[[name]] <- distinct_partitions(lapply(views, k_means, k))
  }
  search$starts[[name]]
}

# Adds the non-Gaussian directions among the leading components. k-means halves
# a large group sooner than it finds a small one, so starts with more groups are
# merged down too.
wide_starts <- function(search, space, k, ridge) {
  merged <- lapply(k + c(1L, 3L), function(more) {
    lapply(plain_starts(search, more), merge_groups, space, k, ridge)
  })
  leading <- first_columns(search$white, k + 2L)
  searched <- if (k <= most_searched_groups) {
    scores <- searched_scores(leading, k - 1L, search$threads)
    list(k_means(clamp(scores, start_cap), k))
  }
  c(plain_starts(search, k), searched, unlist(merged, recursive = FALSE))
}

# Kurtosis less squared skewness is least for two points, so that order puts
# groups before tails. Uncapped scores let a small, far group have a centre.
narrow_starts <- function(search, k) {
  scores <- first_columns(search$narrow, k + 2L)
  if (ncol(scores) == 0L) {
    return(list())
  }
  cubes <- scores * scores * scores
  turn <- order(colMeans(cubes * scores) - colMeans(cubes)^2)
  scores <- scores[, turn, drop = FALSE]
  columns <- c(
    as.list(seq_len(min(length(turn), 3L))),
    list(seq_len(min(length(turn), k - 1L)), seq_along(turn))
  )
  views <- lapply(columns, function(j) scores[, j, drop = FALSE])
  starts <- lapply(unique(views), k_means, k)
  c(starts, list(merge_groups(k_means(scores, k + 2L), search$space, k, 0)))
}

merge_groups <- function(labels, space, k, ridge) {
  while (max(labels) > k) {
    mixture <- fit_mixture(space, labels, max(labels), ridge, Inf, 15L, 1e-3)
    labels <- merge_closest(mixture)
  }
  labels
}

# Joins the two groups that cost the classification likelihood least: the rise
# in the log determinant of the pooled scatter, less the fall in the entropy of
# the shares.
merge_closest <- function(mixture) {
  k <- length(mixture$shares)
  shares <- tabulate(mixture$labels, k) / length(mixture$labels) + 1e-12
  inner <- tcrossprod(round_centres(mixture))
  sums <- function(x) x + rep(x, each = k)
  squares <- pmax.int(sums(diag(inner)) - 2 * inner, 0)
  joint <- sums(shares)
  cost <- log1p(tcrossprod(shares) / joint * squares) / 2 -
    joint * log(joint) + sums(shares * log(shares))
  cost[lower.tri(cost, TRUE)] <- Inf
  pair <- arrayInd(which.min(cost), c(k, k))
  append(seq_len(k - 1L), pair[[1L]], pair[[2L]] - 1L)[mixture$labels]
}
