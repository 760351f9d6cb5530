# The best k groups in the searched rows. A candidate has the `space` and
# `ridge` that it was fitted with, its `labels` and its `merit`.

# Means in more dimensions than n / (this times k) would fit noise.
rows_per_axis <- 8
# The ridge is this times p / n. It is the prior that real groups differ along
# directions of large variance.
ridge_factor <- 0.1
# While starts are compared, the pooled scatter weighs this many rows an axis.
pooling_per_axis <- 3
leading_starts <- 3L

find_groups <- function(search, k) {
  n <- search$space$size
  axes <- max(k + 2L, round(n / (rows_per_axis * k)))
  space <- leading_space(search$space, axes)
  ridge <- ridge_factor * ncol(space$y) / n
  if (k == 1L) {
    return(list(space = space, ridge = ridge, labels = rep(1L, nrow(space$y))))
  }
  searched <- narrow_starts(search, k)
  starts <- c(wide_starts(search, space, k, ridge), searched)
  wide <- best_candidate(space, starts, k, ridge)
  narrow <- best_candidate(search$space, searched, k, 0)
  best <- if (prefer_narrow(narrow, wide, k)) narrow else wide
  if (is.null(best)) forced_candidate(search$space, k) else best
}

# The ridge and the leading components hide groups along a narrow direction.
# Without them, real data offer tails and near identities among the variables.
# So narrow groups need dips between them, unless the wide ones are no better
# than chance, and a clear lead, unless the wide ones are not distinct.
prefer_narrow <- function(narrow, wide, k) {
  if (is.null(narrow) || is.null(wide)) {
    return(is.null(wide))
  }
  space <- narrow$space
  lead <- narrow$merit - judge_partition(wide$labels, space, k, 0, 1L)$merit
  if (lead <= 0) {
    return(FALSE)
  }
  own <- weigh_groups(narrow, k)
  rival <- weigh_groups(wide, k)
  if (own$dip > least_dip) {
    2 * lead > chance_gain(space, k) || !rival$distinct
  } else {
    own$distinct && rival$gain < chance_gain(wide$space, k)
  }
}

# EM with one scatter moves freely, and takes many starts to the same place.
# Only the leaders go on to converge with a scatter for each group. The result
# is NULL if no start keeps all k groups.
best_candidate <- function(space, starts, k, ridge) {
  settled <- lapply(distinct_partitions(starts), function(labels) {
    fit_mixture(space, labels, k, ridge, Inf, tolerance = 1e-3)$labels
  })
  judge <- function(partitions, steps, most) {
    partitions <- distinct_partitions(partitions)
    judged <- lapply(partitions, judge_partition, space, k, ridge, steps)
    merits <- vapply(judged, `[[`, 0, "merit")
    judged[order(-merits)[seq_len(min(most, sum(merits > -Inf)))]]
  }
  leaders <- judge(settled, 2L, leading_starts)
  best <- judge(lapply(leaders, `[[`, "labels"), 100L, 1L)
  if (length(best) > 0L) best[[1L]]
}

# The likelihood with a scatter for each group rewards a split of a group's core
# from its tails, and that with one scatter a split of a wide group; their mean
# needs both to agree. Either would spend a group on a few odd rows, so the
# information in the rows' groups is added.
judge_partition <- function(labels, space, k, ridge, steps) {
  pooling <- pooling_per_axis * ncol(space$y)
  own <- fit_mixture(space, labels, k, ridge, pooling, steps, 3e-4)
  common <- fit_mixture(space, own$labels, k, ridge, Inf, 2L)
  merit <- (own$log_likelihood + common$log_likelihood) / (2 * length(labels)) +
    max(group_information(own$labels, common), 0)
  list(
    space = space, ridge = ridge, labels = own$labels,
    merit = if (has_all_groups(own)) merit else -Inf
  )
}

# When k is more than EM can keep apart, as with few distinct rows.
forced_candidate <- function(space, k) {
  scores <- space$y * rep(sqrt(space$values), each = nrow(space$y))
  list(space = space, ridge = 0, labels = k_means(scores, k))
}

# The mixture for a candidate. It has all k groups, if need be by stopping EM
# early or by taking the nearest mean.
finish_groups <- function(candidate, k) {
  space <- candidate$space
  ridge <- candidate$ridge
  labels <- candidate$labels
  pooling <- if (k > 1L) estimate_pooling(space, labels, k, ridge) else Inf
  for (max_iter in c(most_em_steps, 0L)) {
    mixture <- fit_mixture(space, labels, k, ridge, pooling, max_iter, 1e-5)
    if (has_all_groups(mixture)) {
      return(c(mixture, list(pooling = pooling)))
    }
  }
  mixture$shares[] <- 1 / k
  mixture$scatters[] <- diag(1 / space$values, length(space$values))
  c(fit_mixture(space, mixture, k, ridge, Inf, 0L), list(pooling = NA))
}
