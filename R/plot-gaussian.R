# The diagnostic of the discarded part. Each check is a list of `title`, `xlab`,
# `ylab`, `points` (x, y and `series`) and `band` (x, lower, centre, upper).

# Of each point, so that a whole curve of a thousand stays inside about 95% of
# the time.
band_level <- 0.999

gaussian_checks <- function(fit) {
  q <- fit$rank - fit$d
  if (q == 0L) {
    abort("The fit keeps all ", fit$rank, " dimensions and discards nothing.")
  }
  rest <- product(fit$sample, complement(fit$basis))
  c(
    list(direction_check(rest), radius_check(rest, fit)),
    if (fit$d > 0L) list(spread_check(rest, sample_scores(fit)))
  )
}

# A search finds some departure even in noise, so the direction is chosen on
# half of the rows and shown on the others.
direction_check <- function(rest) {
  q <- ncol(rest)
  if (q == 1L || nrow(rest) < 4L * q + 8L) {
    return(quantile_check(rest[, 1L], stats::qnorm, "First direction", "Score"))
  }
  search <- c(TRUE, FALSE, FALSE, TRUE)[seq_len(nrow(rest)) %% 4L + 1L]
  direction <- suppressMessages(ngca(rest[search, ], 1L))$coefficients
  held_out <- drop(scale(rest[!search, ] %*% direction))
  quantile_check(
    held_out, stats::qnorm, "Least Gaussian direction", "Score, held-out rows"
  )
}

radius_check <- function(rest, fit) {
  q <- ncol(rest)
  radius <- function(p) {
    if (fit$moments_known || fit$n <= q + 1L) {
      return(sqrt(stats::qchisq(p, q)))
    }
    sqrt((fit$n - 1) * stats::qbeta(p, q / 2, (fit$n - q - 1) / 2))
  }
  distance <- sqrt(rowSums(rest^2))
  quantile_check(distance, radius, "Distance from the centre", "Distance")
}

quantile_check <- function(values, quantile, title, ylab) {
  n <- length(values)
  # Every rank in the tails, and a selection in the middle.
  tail <- unique(round(exp(seq(0, log((n + 1) / 2), length.out = 150L))))
  rank <- sort(unique(c(tail, n + 1 - tail)))
  order_quantile <- function(p) quantile(stats::qbeta(p, rank, n + 1 - rank))
  x <- order_quantile(0.5)
  list(
    title = title, xlab = "Expected if Gaussian", ylab = ylab,
    points = data.frame(x = x, y = sort(values)[rank], series = ""),
    band = null_band(x, order_quantile)
  )
}

# Independence of the signal: the rest is as wide in every slice of it.
spread_check <- function(rest, scores) {
  n <- nrow(rest)
  slices <- min(max(n %/% 25L, 2L), 20L)
  middles <- 100 * (seq_len(slices) - 0.5) / slices
  square <- rowMeans(rest^2)
  points <- lapply(seq_len(min(ncol(scores), 6L)), function(k) {
    slice <- ceiling(rank(scores[, k], ties.method = "first") * slices / n)
    y <- as.vector(tapply(square, slice, mean))
    data.frame(x = middles, y = y, series = colnames(scores)[[k]])
  })
  df <- ncol(rest) * n / slices
  list(
    title = "Spread along the signal", xlab = "Percentile of the component",
    ylab = "Mean square", points = do.call(rbind, points),
    band = null_band(c(0, 100), function(p) stats::qchisq(p, df) / df)
  )
}

null_band <- function(x, quantile) {
  data.frame(
    x = x, lower = quantile((1 - band_level) / 2), centre = quantile(0.5),
    upper = quantile((1 + band_level) / 2)
  )
}

plot_checks <- function(checks, main = NULL, ...) {
  old <- graphics::par(c("mfrow", "cex", "mex", "mar", "oma", "pty"))
  on.exit(graphics::par(old))
  size <- grDevices::dev.size()
  one_row <- length(checks) == 2L || size[[1L]] > 1.6 * size[[2L]]
  graphics::layout(if (one_row) t(seq_along(checks)) else rbind(1:2, 3L))
  graphics::par(
    mar = c(3.5, 3.8, 2.5, 1), oma = c(0, 0, if (is.null(main)) 0 else 2, 0),
    cex = 0.85 * old$cex, pty = if (one_row) "s" else "m"
  )
  for (check in checks) draw_check(check)
  graphics::title(main, outer = TRUE, ...)
}

draw_check <- function(check) {
  band <- check$band
  points <- check$points
  series <- factor(points$series, unique(points$series))
  groups <- point_groups(if (nlevels(series) > 1L) series, nrow(points))
  graphics::plot.new()
  frame <- open_frame(
    padded_range(band$x), padded_range(c(band$lower, band$upper, points$y)),
    right = legend_inches(groups$labels)
  )
  graphics::polygon(
    c(band$x, rev(band$x)), c(band$lower, rev(band$upper)),
    col = "grey89", border = NA
  )
  graphics::lines(band$x, band$centre, lty = 2L, col = "grey20")
  draw_points(points$x, points$y, groups, frame, cex = 0.7)
  label_frame(
    frame, check$xlab, check$ylab,
    main = check$title, font.main = 1L, cex.main = 1.05, adj = 0, line = 0.6
  )
  draw_legend(groups, frame$x[[2L]], frame$y[[2L]])
}
