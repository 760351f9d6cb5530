# The core: the rows that are left once outliers are set aside, so that none can
# mask another. Each row is tested by its Mahalanobis distance from the core.

# Rows are set aside at this level whatever the user's, so scores do not depend
# on that.
core_level <- 0.05
most_lone_rounds <- 3L
most_group_rounds <- 3L
most_return_rounds <- 4L

deviate_limit <- function(n) -stats::qnorm(core_level / 2 / n)

# Whitens afresh on the rows of `table`, as if each variable had independent
# `noise` of that standard deviation added. The symmetric root keeps the frame.
# A direction that a wild row had crushed takes more than one pass to restore.
whiten_core <- function(white, table, noise, threads, moments = NULL) {
  for (pass in 1:4) {
    if (pass > 1L || is.null(moments)) {
      moments <- mapped_moments(table, white$center, white$whitener, threads)
    }
    axes <- eigen(moments$cov + cross_product(white$whitener * noise), TRUE)
    root <- sqrt(pmax(axes$values, 1e-12 * max(axes$values, 1)))
    turn <- function(factors) product(axes$vectors, t(axes$vectors) * factors)
    white <- compose(
      white, new_whitening(moments$mean, turn(1 / root), turn(root))
    )
    if (min(axes$values) > 1e-4 * max(axes$values, 1)) break
  }
  white$n <- table$n
  white
}

# The core's moments in the whitening that it had before some rows left or
# joined, from those rows alone. Then it had mean 0 and, with the noise,
# covariance I.
updated_moments <- function(core, rows) {
  white <- core$white
  changed <- which(core$out != core$was_out)
  y <- map_rows(
    table_rows(rows$table, changed), white$center, white$whitener, rows$threads
  )
  signed <- y * ifelse(core$out[changed], -1, 1)
  before <- diag(white$rank) - cross_product(white$whitener * rows$noise)
  n <- sum(!core$out)
  mean <- colSums(signed) / n
  squares <- white$n * before + cross_product(signed, y)
  list(mean = mean, cov = squares / n - tcrossprod(mean))
}

squared_distances <- function(white, table, threads) {
  .Call(C_squared_lengths, table, white$center, white$whitener, threads)
}

# The state of the search: which rows are `out`, the `white`ning of the others,
# and every row's squared `distances` in it. The last two are for the rows that
# `was_out` leaves.
refit_core <- function(core, rows) {
  kept <- table_rows(rows$table, which(!core$out))
  moments <- if (!is.null(core$was_out)) updated_moments(core, rows)
  core$white <- whiten_core(core$white, kept, rows$noise, rows$threads, moments)
  core$was_out <- core$out
  core$distances <- squared_distances(core$white, rows$table, rows$threads)
  core
}

# `rows` has the `table`, its canonical `order`, the variables' `noise`, the `n`
# rows that the level refers to, and `threads`.
fit_core <- function(rows, white) {
  core <- list(white = white, out = logical(rows$table$n), groups = list())
  core <- without_lone_rows(refit_core(core, rows), rows, most_lone_rounds)
  for (round in seq_len(most_group_rounds)) {
    core <- without_groups(core, rows, round == 1L)
    if (identical(core$out, core$was_out)) break
    core <- without_lone_rows(refit_core(core, rows), rows, 1L)
    # Past this, the rows set aside are a long tail or a population's clusters.
    if (sum(core$out) > most_grouped(rows$table$n)) break
  }
  with_tail(core, rows)
}

# Over half of the rows that the whitening does not use up stay in the core.
spare_rows <- function(core) {
  (length(core$out) - core$white$rank - 2) %/% 2 - sum(core$out)
}

without_lone_rows <- function(core, rows, rounds) {
  for (round in seq_len(rounds)) {
    limit <- distance_quantile(core_level / rows$n, core$white, TRUE)
    lone <- which(!core$out)[core_distances(core) > limit]
    if (length(lone) == 0L || length(lone) > spare_rows(core)) break
    core$out[lone] <- TRUE
    core <- refit_core(core, rows)
  }
  core
}

# Among m Gaussian rows of rank r, a squared distance over m - 1 has the law
# Beta(r / 2, (m - r - 1) / 2) (Wilks). For a row that is not one of them, the
# share D / (m + 1 + D) has the law Beta(r / 2, (m - r) / 2).
inner_shapes <- function(white) c(white$rank, white$n - white$rank - 1) / 2

# A member's distance from the other members, up to a factor near 1.
deleted_distances <- function(distances, white) {
  m <- white$n
  (m + 1) * distances / pmax(m - 1 - distances, 1e-12)
}

core_distances <- function(core) {
  deleted_distances(core$distances[!core$out], core$white)
}

# The upper quantile of deleted distances if `inner`, and else of others' own.
distance_quantile <- function(p, white, inner) {
  shapes <- inner_shapes(white)
  left <- stats::qbeta(p, shapes[2L] + 0.5 * !inner, shapes[1L])
  (white$n + 1) * (1 / left - 1)
}

gaussian_log_p <- function(distances, white, inner) {
  shapes <- inner_shapes(white)
  left <- pmax(1 / (1 + distances / (white$n + 1)), 1e-300)
  stats::pbeta(left, shapes[2L] + 0.5 * !inner, shapes[1L], log.p = TRUE)
}

# The tail of the core's distances: by how much its top tenth exceeds the
# Gaussian `start` of that tenth, as a multiple of what a Gaussian sample does.
# Within about two standard errors of 1, this `stretch` is taken to be 1.
fit_tail <- function(distances, white) {
  m <- length(distances)
  count <- max(m %/% 10L, min(10L, m %/% 4L), 1L)
  top <- sort.int(distances, partial = m - count)[m + 1L - seq_len(count)]
  start <- distance_quantile(count / m, white, TRUE)
  ratio <- (mean(top) - start) / gaussian_excess(start, white)
  list(start = start, stretch = if (ratio > 1 + 2 / sqrt(count)) ratio else 1)
}

# The mean excess over `start` of a Gaussian sample's deleted distances.
gaussian_excess <- function(start, white) {
  a <- inner_shapes(white)[[1L]]
  b <- inner_shapes(white)[[2L]]
  if (b <= 1) {
    return(Inf)
  }
  left <- 1 / (1 + start / (white$n + 1))
  (white$n + 1) * a / (b - 1) *
    stats::pbeta(left, b - 1, a + 1) / stats::pbeta(left, b, a) - start
}

# A distance in the core's tail as the Gaussian one that is as rare, and back.
to_gaussian <- function(distances, tail) {
  pmin(distances, tail$start + (distances - tail$start) / tail$stretch)
}

from_gaussian <- function(distances, tail) {
  pmax(distances, tail$start + (distances - tail$start) * tail$stretch)
}

# Rows that the core's own tail explains return to it. They lengthen that tail,
# so the far end of a skewed population follows, up to a real gap. A group
# returns unless its middle is far out even for that tail.
with_tail <- function(core, rows) {
  for (round in seq_len(most_return_rounds)) {
    limit <- distance_quantile(core_level / rows$n, core$white, FALSE)
    distances <- replace(core$distances, !core$out, core_distances(core))
    repeat {
      tail <- fit_tail(distances[!core$out], core$white)
      core$groups <- Filter(function(group) {
        group$middle > sqrt(tail$stretch) * deviate_limit(rows$n)
      }, core$groups)
      back <- core$out & distances < from_gaussian(limit, tail)
      back[unlist(lapply(core$groups, `[[`, "members"))] <- FALSE
      if (!any(back)) break
      core$out[back] <- FALSE
    }
    if (identical(core$out, core$was_out)) break
    core <- refit_core(core, rows)
  }
  tail <- fit_tail(core_distances(core), core$white)
  shapes <- inner_shapes(core$white)
  notable <- (core$white$n - 1) *
    stats::qbeta(1 / rows$n, shapes[1L], shapes[2L], lower.tail = FALSE)
  inner <- core$distances[!core$out]
  list(
    white = core$white, tail = tail, notable = notable,
    groups = lapply(core$groups, `[`, c("center", "map", "edge")),
    members = sort(inner[inner > notable])
  )
}

# The log p-value of each distance, or 0 if a Gaussian sample should have such a
# row. A long tail raises it, but not past `along`, the log p-value of the row's
# farthest component. The core's far members are known by their distances, so
# that they get the same answer when they come as new data.
core_log_p <- function(core, distances, along) {
  log_p <- numeric(length(distances))
  far <- which(distances > core$notable)
  distances <- distances[far]
  inner <- findInterval(distances * (1 + 1e-10), core$members) >
    findInterval(distances * (1 - 1e-10), core$members)
  distances[inner] <- deleted_distances(distances[inner], core$white)
  gaussian <- gaussian_log_p(distances, core$white, inner)
  shrunk <- to_gaussian(distances, core$tail)
  tailed <- gaussian_log_p(shrunk, core$white, inner)
  log_p[far] <- pmax(gaussian, pmin(tailed, along[far]))
  log_p
}
