# Small groups of outliers, whose members hide each other from the distance.

group_sample_size <- 1024L

# The chance that some subset of Gaussian rows is taken for a group is under
# this, by Bonferroni's bound over all subsets. In fact it is far less.
group_level <- 0.01

# A group is apart if its nearest row is at least this many times as far from
# the rest's mean as their farthest. A direction fitted to a long tail makes
# gaps of up to 1.8.
group_gap <- 2

# The chance of a gap or a valley in a smooth tail.
valley_level <- 0.001

# A larger group is part of the population.
largest_group <- function(n) min(max(2 * sqrt(n), n / 8), n / 4)

# So are groups of like size, within a factor of 4, with more rows than this.
most_grouped <- function(n) max(3 * sqrt(n), 0.15 * n)

# Sets aside the small groups that a search of the core finds.
without_groups <- function(core, rows, first) {
  inner <- rows$order[!core$out[rows$order]]
  sample <- inner[even_positions(length(inner), group_sample_size)]
  sample <- table_rows(rows$table, sample)
  found <- search_groups(sample, core$white, rows, first)
  found <- separate_groups(found, core, rows)
  core$seen <- c(core$seen, found)
  sizes <- vapply(core$seen, function(group) length(group$members), 0)
  n <- rows$table$n
  is_small <- function(group) {
    size <- length(group$members)
    alike <- sum(sizes[sizes >= size / 4 & sizes <= 4 * size])
    size <= largest_group(n) && alike <= most_grouped(n)
  }
  small <- vapply(core$seen, is_small, NA)
  for (group in core$seen[!small]) core$out[group$members] <- FALSE
  for (group in Filter(is_small, found)) {
    if (length(group$members) <= spare_rows(core)) {
      core$out[group$members] <- TRUE
    }
  }
  core$groups <- Filter(function(group) all(core$out[group$members]), core$seen)
  core
}

# The significant splits of a sample, best first. Each has the `center` and
# `map` of a score that is standard in the rest, and the `edge` of the group.
search_groups <- function(sample, white, rows, first) {
  if (sample$n < 2L * white$rank) {
    return(list())
  }
  white <- whiten_core(white, sample, rows$noise, rows$threads)
  y <- map_rows(sample, white$center, white$whitener, rows$threads)
  splits <- .Call(
    C_best_splits, y, group_starts(y, first),
    cross_product(white$whitener * rows$noise),
    deviate_limit(rows$n)
  )
  # Hotelling's test of the group against the rest.
  shapes <- inner_shapes(white)
  log_p <- lchoose(sample$n, splits$size) + 2 * log(pmax(splits$size, 1)) +
    stats::pbeta(1 - splits$explained, shapes[2L], shapes[1L], log.p = TRUE)
  best <- order(log_p)[seq_len(sum(log_p < log(group_level)))]
  best <- best[!duplicated(signif(log_p[best], 8L))]
  edges <- (splits$last + splits$first) / 2
  together <- vapply(best, function(j) {
    u <- product(y, splits$directions[, j, drop = FALSE])
    lie_together(y[u > edges[j], , drop = FALSE])
  }, NA)
  lapply(best[together], function(j) {
    direction <- splits$directions[, j]
    shift <- splits$mean[j] * drop(direction %*% white$inverse_whitener)
    list(
      center = white$center + shift,
      map = white$whitener %*% direction / splits$sd[j],
      edge = (edges[j] - splits$mean[j]) / splits$sd[j]
    )
  })
}

# A direction can be fitted to any few far rows, even at right angles. In a
# group, the mean inner product of two rows is near the square of their mean.
lie_together <- function(y) {
  size <- nrow(y)
  square <- sum(colSums(y)^2)
  size > 1L && (square - sum(y^2)) / (size - 1) > square / size / 2
}

# The directions of rows: all, if there are few. The `first` search adds the
# least Gaussian directions.
group_starts <- function(y, first) {
  count <- 8L * (group_sample_size %/% nrow(y))
  starts <- t(y[even_positions(nrow(y), count), , drop = FALSE])
  if (!first) {
    return(starts)
  }
  d <- min(ncol(y), 2L)
  found <- search_subspace(y, d, list(threads = 1L), TRUE)$basis
  cbind(found, -found, starts)
}

group_scores <- function(group, table, threads) {
  drop(map_rows(table, group$center, group$map, threads))
}

# The groups that stand apart in all the rows and repeat no earlier one, with
# their `members` and the `middle` of their scores.
separate_groups <- function(groups, core, rows) {
  taken <- logical(length(core$out))
  taken[unlist(lapply(core$seen, `[[`, "members"))] <- TRUE
  kept <- list()
  for (group in groups) {
    z <- group_scores(group, rows$table, rows$threads)
    beyond <- z > group$edge
    group$members <- which(beyond & !(core$out & taken))
    group$middle <- stats::median(z[beyond])
    fresh <- length(group$members) > 1L && !any(taken[group$members])
    if (fresh && stands_apart(z[beyond | !taken], group)) {
      taken[group$members] <- TRUE
      kept <- c(kept, list(group))
    }
  }
  kept
}

# A long tail only thins out. A group lies beyond a gap, or beyond a valley: a
# window at its edge holds clearly fewer rows than one at its median. In the
# longest tail that has a variance, the g-th row lies c times as far as the next
# with chance c^(-2 g).
stands_apart <- function(z, group) {
  edge <- group$edge
  middle <- group$middle
  beyond <- z > edge
  within <- function(at) sum(abs(z - at) < (middle - edge) / 3)
  valley <- within(edge)
  ratio <- max(group_gap, valley_level^(-1 / (2 * sum(beyond))))
  min(z[beyond]) > ratio * max(z[!beyond], 0) ||
    stats::pbinom(valley, valley + within(middle), 0.5) < valley_level
}

# The log p-value of a row that lies with a group, along its direction, or 0.
group_log_p <- function(groups, table, threads) {
  log_p <- numeric(table$n)
  for (group in groups) {
    z <- group_scores(group, table, threads)
    at <- which(z > group$edge)
    log_p[at] <- pmin(log_p[at], log(2) + stats::pnorm(-z[at], log.p = TRUE))
  }
  log_p
}
