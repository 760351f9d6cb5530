# The space in which groups are sought: the principal components of the
# standardised variables, each with unit variance. A space has
#
# * `center` and `whitener`, which take a row of the data there, `scale`, the
#   variables' standard deviations, and `values`, the components' variances;
# * `rows`, the rows of the table that are searched, in an order that the data
#   fix, and those rows as `z` (standardised) and `y` (whitened);
# * `size`, their number, with copies of a row counted once;
# * `noise`, the covariance of the blur that tied values are given;
# * `lone`, the rows that were mended or set aside.

# Groups are sought in this many rows at most, and then fitted to all.
most_searched_rows <- 4000L
# A step of EM is quadratic in the number of components.
most_group_axes <- 100L
# The time of a fit grows as the square of k.
most_groups <- 50L

group_space <- function(table, k, threads, mend = TRUE) {
  least <- max(k, 2L)
  rows <- searched_rows(table, least, threads)
  x <- table_matrix(table_rows(table, rows), threads)
  check_distinct_rows(x, k)
  lone <- integer()
  if (mend) {
    mended <- mend_lone_rows(x)
    kept <- setdiff(seq_along(rows), mended$drop)
    if (distinct_count(mended$x[kept, , drop = FALSE], least) == least) {
      x <- mended$x[kept, , drop = FALSE]
      lone <- sort(rows[mended$lone])
      rows <- rows[kept]
    }
  }
  space <- principal_space(x)
  space$size <- independent_count(table_rows(table, rows), space)
  turn <- fixed_row_order(space$y)
  space$y <- space$y[turn, , drop = FALSE]
  space$z <- space$z[turn, , drop = FALSE]
  space$rows <- rows[turn]
  space$lone <- lone
  space
}

independent_count <- function(table, space) {
  runs <- row_runs(table, space, .Call(C_row_squares, space$y))
  copies <- find_copies(table, list(summarise_ties(runs, table, table$n)))
  if (is.null(copies)) table$n else copies$distinct
}

check_distinct_rows <- function(x, k) {
  distinct <- distinct_count(x, k)
  if (distinct < k) {
    abort(
      "`k` is ", k, ", but the data have only ",
      counted(distinct, "distinct row"), ".",
      class = "ngca_too_many_groups"
    )
  }
  if (k > most_groups) {
    abort(
      "`k` can be at most ", most_groups, ", not ", k, ".",
      class = "ngca_too_many_groups"
    )
  }
}

table_matrix <- function(table, threads) {
  p <- length(table$columns)
  map_rows(table, numeric(p), rep(1, p), threads)
}

# The number of distinct rows, up to `most`. One column is usually enough.
distinct_count <- function(x, most) {
  if (length(unique(x[, 1L])) >= most) most else min(sum(!duplicated(x)), most)
}

# Evenly spaced in the order of their standardised lengths, which the order of
# the rows does not change.
searched_rows <- function(table, least, threads) {
  if (table$n <= most_searched_rows) {
    return(seq_len(table$n))
  }
  moments <- table_moments(table, threads)
  scale <- sqrt(abs(diag(moments$cov))) * moments$unit
  scale[scale <= double_rounding * abs(moments$center) + 1e-300] <- Inf
  z <- map_rows(table, moments$center, 1 / scale, threads)
  lengths <- .Call(C_row_squares, z)
  places <- (seq_len(most_searched_rows) - 0.5) * table$n / most_searched_rows
  rows <- order(lengths, method = "radix")[ceiling(places)]
  sample <- table_matrix(table_rows(table, rows), threads)
  if (distinct_count(sample, least) == least) {
    return(rows)
  }
  distinct <- which(!duplicated(table_matrix(table, threads)))
  union(rows, utils::head(distinct[order(-lengths[distinct])], least))
}

# A column that varies by no more than its rounding has an infinite `scale`.
standardise <- function(x) {
  n <- nrow(x)
  center <- colMeans(x)
  x <- x - rep(center, each = n)
  unit <- colMeans(abs(x))
  unit[unit <= double_rounding * abs(center) | unit < 1e-300] <- Inf
  x <- x / rep(unit, each = n)
  ratio <- pmax(sqrt(colMeans(x^2)), 1)
  list(z = x / rep(ratio, each = n), center = center, scale = unit * ratio)
}

principal_space <- function(x) {
  space <- standardise(x)
  varying <- is.finite(space$scale)
  if (!any(varying)) abort("Every column is constant.")
  space$z <- space$z[, varying, drop = FALSE]
  most <- min(most_group_axes, max(nrow(x) %/% 2L, 2L))
  axes <- principal_axes(space$z, most)
  map <- axes$vectors / rep(sqrt(axes$values), each = sum(varying))
  y <- product(space$z, map)
  side <- skew_sides(y)
  map <- map * rep(side, each = nrow(map))
  space$y <- y * rep(side, each = nrow(y))
  space$whitener <- matrix(0, ncol(x), ncol(map))
  space$whitener[varying, ] <- map / space$scale[varying]
  space$noise <- cross_product(map * sqrt(apply(space$z, 2L, tie_variance)))
  c(space, axes[c("values", "rank")])
}

skew_sides <- function(y) 1 - 2 * (colSums(y * y * y) < 0)

# At most `most` axes of the centred rows `z`. Narrow directions need the digits
# that a cross-product loses, but among very many variables they are not kept.
principal_axes <- function(z, most) {
  n <- nrow(z)
  if (min(dim(z)) <= 2L * most_group_axes) {
    parts <- svd(z, nu = 0L)
    axes <- list(values = parts$d^2, vectors = parts$v)
    rank <- sum(parts$d > 1e-9 * parts$d[[1L]])
    kept <- seq_len(min(rank, most))
  } else {
    wide <- ncol(z) > n
    axes <- leading_eigen(cross_product(if (wide) t(z) else z), most)
    kept <- which(axes$values > 1e-12 * axes$values[[1L]])
    rank <- if (length(kept) < most) length(kept) else min(ncol(z), n - 1L)
    if (wide) {
      axes$vectors <- cross_product(z, axes$vectors) /
        rep(sqrt(abs(axes$values)), each = ncol(z))
    }
  }
  list(
    values = axes$values[kept] / n,
    vectors = axes$vectors[, kept, drop = FALSE], rank = rank
  )
}

# The mean variance of spreading each tied value evenly over the width in which
# half as many rows lie beside it. For rounded data that is Sheppard's step^2 /
# 12. It makes a split on a 0/1 column gain nothing, and a heap of zeros no
# denser than the values next to it.
tie_variance <- function(values) {
  n <- length(values)
  values <- sort.int(values, method = "radix")
  last <- c(which(values[-1L] != values[-n]), n)
  count <- last - c(0L, last[-length(last)])
  last <- last[count > 1L]
  count <- count[count > 1L]
  before <- last - count
  above <- values[last + ceiling(pmin.int(count, n - last) / 2)] - values[last]
  below <- values[last] -
    values[before + 1L - ceiling(pmin.int(count, before) / 2)]
  above[last == n] <- Inf
  below[before == 0L] <- Inf
  sum((count - 1L) * pmin.int(above, below)^2) / (12 * n)
}

# Shortest first, as the search expects. Rounding must not break the ties.
fixed_row_order <- function(y) {
  lengths <- floor(1e7 * rowSums(y * y) + 0.5)
  if (!anyDuplicated(lengths)) {
    return(order(lengths, method = "radix"))
  }
  lead <- floor(1e7 * first_columns(y, 3L) + 0.5)
  do.call(order, c(list(lengths), asplit(lead, 2L), method = "radix"))
}

leading_space <- function(space, count) {
  kept <- seq_len(min(count, ncol(space$y)))
  space$y <- space$y[, kept, drop = FALSE]
  space$whitener <- space$whitener[, kept, drop = FALSE]
  space$noise <- space$noise[kept, kept, drop = FALSE]
  space$values <- space$values[kept]
  space
}

# Far past any group, and small enough that squares cannot overflow.
farthest_score <- 1e50

space_rows <- function(table, space, threads = default_threads()) {
  y <- table_scores(table, space$center, space$whitener, threads)
  tame <- isTRUE(max(-min(y, 0), y) <= farthest_score)
  if (tame) y else clamp(y, farthest_score)
}

clamp <- function(x, limit) {
  x[] <- pmin.int(pmax.int(x, -limit), limit)
  x
}
