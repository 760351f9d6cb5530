# How many groups there are. Real groups are not t laws, so the likelihood keeps
# rising with k however its parameters are charged. Here k groups must first be
# distinct, and each further group must then gain a set amount for each row.
# The constants were set on labelled real tables and on simulated samples, with
# and without groups.

# The price of a group, in nats a row, is a base and a share of the largest
# gain: the more structure the data have, the more lies inside their groups.
group_price <- c(base = 0.15, share = 0.04)
# It falls once every two means are this many standard deviations apart.
clear_distance <- 4.5
# The weights in the support of what own scatters add to the gain, and of the
# information in a row's group.
own_scatter_weight <- 0.15
information_weight <- 0.5
# Beyond chance, each coordinate of a mean costs this many nats in all.
axis_price <- 1.5
# In standard errors.
least_dip <- 2.5
# A search finds dips in noise too, but with a gain of under this times chance.
dip_margin <- 1.35

usual_most_groups <- 10L
most_chosen_groups <- 30L
least_rows_per_group <- 5L

# The gain for each row that k groups fitted to one population seldom pass.
chance_gain <- function(space, k) {
  (k - 1) * (1.5 * ncol(space$y) + 5) / space$size
}

# The `gain` in log likelihood over one group, with one scatter, and the
# `overlap` (the entropy of a row's probabilities), both for each row. Groups
# are distinct if the gain is beyond chance, and either outweighs the overlap or
# comes with a dip in the density. A long tail gains, but has neither.
weigh_groups <- function(candidate, k) {
  if (k == 1L) {
    return(list(
      k = k, gain = 0, overlap = 0, dip = 0, distance = 0, distinct = TRUE,
      worth = 0
    ))
  }
  space <- candidate$space
  labels <- candidate$labels
  n <- length(labels)
  q <- ncol(space$y)
  refit <- function(pooling) {
    fit_mixture(space, labels, k, candidate$ridge, pooling, 3L, evening = 0)
  }
  one <- fit_mixture(space, rep(1L, n), 1L, candidate$ridge, Inf)
  common <- refit(Inf)
  gain <- (common$log_likelihood - one$log_likelihood) / n
  own <- refit(pooling_per_axis * q)$log_likelihood - common$log_likelihood
  overlap <- common$entropy / n
  chance <- chance_gain(space, k)
  excess <- gain - chance
  dip <- weakest_dip(space$y, common) * sqrt(space$size / n)
  list(
    k = k, gain = gain, overlap = overlap, dip = dip,
    distance = min(stats::dist(round_centres(common))),
    distinct = excess > overlap ||
      (gain > dip_margin * chance && dip > least_dip),
    worth = excess - axis_price * (k - 1) * q / space$size +
      own_scatter_weight * own / n +
      information_weight * group_information(labels, common)
  )
}

# For each pair of groups, their rows are counted in windows along the line that
# best separates them. A dip is how far a count falls below those at both means.
weakest_dip <- function(y, mixture) {
  weights <- solve(pooled_scatter(mixture), mixture$means)
  scores <- product(y, weights)
  centres <- crossprod(mixture$means, weights)
  min(utils::combn(ncol(weights), 2L, function(pair) {
    along <- function(x) x[, pair[[2L]]] - x[, pair[[1L]]]
    ends <- along(centres)[pair]
    u <- (along(scores)[mixture$labels %in% pair] - ends[[1L]]) / diff(ends)
    counts <- vapply(c(0, 1, 0.4, 0.5, 0.6), function(at) {
      sum(abs(u - at) < 0.2, na.rm = TRUE)
    }, 0L)
    peak <- min(counts[1:2])
    dip <- min(counts[-(1:2)])
    (peak - dip) / sqrt(peak + dip + 1)
  }))
}

# A row for each k that was weighed. The second group is free, as being distinct
# is its test.
support_table <- function(weighed) {
  table <- do.call(Map, c(list(c), weighed))
  price <- (group_price[["base"]] + group_price[["share"]] * max(table$gain)) *
    pmin(clear_distance / table$distance, 1)
  table$support <- table$worth - price * pmax(table$k - 2L, 0L)
  list2DF(table[c("k", "gain", "overlap", "distinct", "support")])
}

best_count <- function(support) {
  eligible <- support$distinct & support$k > 1L
  if (!any(eligible)) eligible <- support$distinct
  if (!any(eligible)) eligible[] <- TRUE
  which(eligible)[which.max(support$support[eligible])]
}

most_count <- function(space, counts) {
  if (!is.null(counts)) {
    return(max(counts))
  }
  most <- max(space$size %/% least_rows_per_group, 1L)
  distinct_count(space$z, min(most, most_chosen_groups))
}

# The best candidate among `counts`, with its `k` and the `support` of each. By
# default the counts run on, up to `most`, while the support rises or the best
# is one of the last two.
choose_groups <- function(search, counts, most) {
  candidates <- weighed <- list()
  for (k in if (is.null(counts)) seq_len(most) else counts) {
    candidate <- find_groups(search, k)
    candidates <- c(candidates, list(candidate))
    weighed <- c(weighed, list(weigh_groups(candidate, k)))
    support <- support_table(weighed)
    best <- best_count(support)
    enough <- is.null(counts) && k >= max(usual_most_groups, best + 2L)
    if (enough && support$support[[k]] < support$support[[k - 1L]]) break
  }
  c(candidates[[best]], list(k = support$k[[best]], support = support))
}
