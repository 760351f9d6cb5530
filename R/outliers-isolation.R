# How isolated a row is: its distance to its neighbours among a few reference
# rows, in two views. One has the variables, and the other components with long
# tails. Each coordinate counts by how far it is from the Gaussian.

# The neighbours are a share of the references, so that a small tight group
# cannot be its own neighbourhood, however many rows there are. The variables'
# share is that of the largest such group, and the components give a wider view.
# Half of either share moves the mean AUC on real tables by under 0.01.
reference_count <- 256L
neighbour_shares <- c(components = 0.4, variables = 0.125)
ordinary_share <- 0.9

# Outliers lie on a component's long side, so the other side counts half.
short_side <- 0.5

most_tail_axes <- 64L

# Tied rows can leave a statistic with no spread, so the scales of its tail have
# floors: a fifth of the mean isolation, and about that of a chi-squared.
least_isolation_scale <- 0.2
least_square_scale <- 1.4

# A Bayes factor of 1000.
least_hole_evidence <- log(1000)

column_spreads <- function(x) .Call(C_column_spreads, x)

# `white` is a whitening in the canonical frame, whose last axes have the
# heaviest tails, and `sample` a table of rows in the canonical order.
tail_view <- function(sample, white, threads) {
  y <- map_rows(sample, white$center, white$whitener, threads)
  r <- ncol(y)
  start <- diag(r)[, seq(r, by = -1L, length.out = min(r, most_tail_axes))]
  axes <- .Call(C_tail_axes, y, matrix(start, r))
  view <- component_view(y, white, axes)
  # Whitening forgets that real structure tends to have large variance, so the
  # weights recall how much of the variables each component carries.
  loadings <- cross_product(axes, correlations(white$inverse_whitener))
  loadings <- sqrt(row_squares(loadings))
  best <- order(view$negentropy, decreasing = TRUE)
  map <- view$map[, best, drop = FALSE]
  colnames(map) <- component_names(length(best), "C")
  list(
    center = view$center, map = map, short_side = short_side,
    negentropy = view$negentropy[best], loadings = loadings[best]
  )
}

# Components with median 0, robust scale 1 and a long right tail, along the
# orthonormal `axes` of the white rows `y`.
component_view <- function(y, white, axes) {
  spreads <- column_spreads(product(y, axes))
  scale <- ifelse(spreads$scale > 0, spreads$scale, 1)
  factors <- (1 - 2 * (spreads$skewness < 0)) / scale
  middle <- drop(axes %*% spreads$median)
  list(
    center = white$center + drop(middle %*% white$inverse_whitener),
    map = product(white$whitener, axes * rep(factors, each = nrow(axes))),
    negentropy = spreads$negentropy
  )
}

variable_view <- function(spreads) {
  list(
    center = spreads$median, map = 1 / spreads$scale, short_side = 1,
    negentropy = spreads$negentropy, loadings = 1
  )
}

# One nat of evidence is added, so that Gaussian coordinates count alike.
with_weights <- function(view, n) {
  view$weights <- sqrt(view$loadings * (view$negentropy + 1 / n))
  view
}

with_references <- function(view, share, candidates, threads) {
  rows <- table_rows(candidates, even_positions(candidates$n, reference_count))
  view$references <- map_rows(rows, view$center, view$map, threads)
  view$neighbours <- min(max(round(share * rows$n), 3L), rows$n - 1L)
  view
}

view_distances <- function(view, table, threads) {
  .Call(C_isolation, table, view, threads)
}

# Each view's distances are in units of their mean over `rows`, so that the
# views count alike.
refer_views <- function(views, candidates, rows, threads) {
  views <- Map(
    with_references, views, neighbour_shares,
    MoreArgs = list(candidates, threads)
  )
  distances <- vapply(views, view_distances, numeric(rows$n), rows, threads)
  units <- 2 * pmax(colMeans(distances), 1e-6)
  list(views = views, units = units, scores = drop(distances %*% (1 / units)))
}

# The references are drawn twice: the second time without the most isolated
# rows, so that outliers are not each other's neighbours.
fit_isolation <- function(sample, white, spreads, threads) {
  views <- list(
    components = tail_view(sample, white, threads),
    variables = variable_view(spreads)
  )
  views <- lapply(views, with_weights, sample$n)
  rows <- table_rows(sample, even_positions(sample$n, 4L * reference_count))
  first <- refer_views(views, rows, rows, threads)$scores
  ordinary <- order(first)[seq_len(ceiling(ordinary_share * rows$n))]
  model <- refer_views(views, table_rows(rows, sort(ordinary)), rows, threads)
  farthest <- farthest_columns(views$components, sample, threads)
  tail <- exponential_tail(farthest$square, 0.1, least_square_scale)
  c(model[c("views", "units")], list(component_tail = tail))
}

row_isolation <- function(model, table, threads) {
  distances <- lapply(model$views, view_distances, table, threads)
  distances[[1L]] / model$units[[1L]] + distances[[2L]] / model$units[[2L]]
}

farthest_columns <- function(view, table, threads) {
  .Call(C_farthest_columns, table, view$center, view$map, threads)
}

# The tail that a row must pass to count as alone in a hole. It starts past the
# rows of any small cluster. A population that may be Gaussian has no holes.
hole_tail <- function(model, isolation, sampled) {
  evidence <- sampled * model$views$components$negentropy[[1L]]
  if (evidence > least_hole_evidence) {
    share <- min(0.1, 0.5 / sqrt(length(isolation)))
    exponential_tail(isolation, share, least_isolation_scale)
  }
}

# An exponential tail, at the rate that `x` has from its median to its top
# `share`. Outliers cannot lengthen it while they are fewer than that.
exponential_tail <- function(x, share, least_scale) {
  ends <- stats::quantile(x, c(0.5, 1 - share), names = FALSE)
  fall <- log(0.5 / share)
  list(
    start = ends[[2L]], share = share,
    scale = max(diff(ends) / fall, least_scale),
    count = length(x) * fall^2 / (1 / share - 2)
  )
}

# The power, in place of an exponential, allows for the error of the scale,
# whose relative variance is 1 / count.
exponential_log_p <- function(tail, x) {
  if (is.null(tail)) {
    return(0)
  }
  excess <- pmax(x - tail$start, 0) / tail$scale
  log(tail$share) - tail$count * log1p(excess / tail$count)
}
