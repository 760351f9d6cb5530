most_symbols <- 5000L

# Symbols shrink and fade as they grow in number, then give way to shading.
draw_points <- function(x, y, groups, frame, cex = NULL, opacity = 1) {
  clip_to(frame)
  inches <- c(diff(frame$x), diff(frame$y)) / graphics::xyinch()
  if (length(x) > most_symbols) {
    return(draw_shading(x, y, groups, frame, inches, opacity))
  }
  crowding <- max(length(x) / prod(inches) / 15, 1)
  if (is.null(cex)) cex <- max(0.85 * crowding^-0.25, 0.3)
  opacity <- opacity * max(0.85 * crowding^-0.2, 0.3)
  # Interleaved, so that the last group does not cover the others.
  turn <- order((seq_along(x) * (sqrt(5) - 1) / 2) %% 1)
  index <- groups$index[turn]
  graphics::points(
    x[turn], y[turn],
    pch = groups$pch[index], cex = (cex * symbol_scale(groups$pch))[index],
    col = grDevices::adjustcolor(groups$col, opacity)[index]
  )
}

# Outliers are often the signal, so isolated points keep their symbols.
draw_shading <- function(x, y, groups, frame, inches, opacity) {
  size <- ceiling(inches * 48)
  graphics::rasterImage(
    shade_cells(cell_of(x, y, frame, size), groups, size, opacity),
    frame$x[[1L]], frame$y[[1L]], frame$x[[2L]], frame$y[[2L]],
    interpolate = FALSE
  )
  patch <- cell_of(x, y, frame, ceiling(inches * 6))
  alone <- which(tabulate(patch)[patch] <= 2L)
  graphics::points(
    x[alone], y[alone],
    pch = 16L, cex = 0.4,
    col = grDevices::adjustcolor(groups$col, 0.7 * opacity)[groups$index[alone]]
  )
}

# Numbers the cells of a grid over the frame as a matrix does; NA is outside.
cell_of <- function(x, y, frame, size) {
  column <- ceiling((x - frame$x[[1L]]) / diff(frame$x) * size[[1L]])
  row <- ceiling((frame$y[[2L]] - y) / diff(frame$y) * size[[2L]])
  outside <- column < 1 | column > size[[1L]] | row < 1 | row > size[[2L]]
  replace(row + size[[2L]] * (column - 1), outside, NA)
}

# A raster whose cells take the mean colour of their points, and deepen with
# their count.
shade_cells <- function(cell, groups, size, opacity = 1) {
  cells <- prod(size)
  bin <- cell + cells * (groups$index - 1L)
  counts <- matrix(tabulate(bin, cells * length(groups$col)), cells)
  total <- rowSums(counts)
  used <- total > 0
  colour <- counts[used, , drop = FALSE] %*% t(grDevices::col2rgb(groups$col))
  depth <- (sqrt(total[used]) - 1) / max(sqrt(max(total)) - 1, 1)
  ink <- opacity * (0.25 + 0.75 * depth)
  shade <- 1 - ink * (1 - colour / total[used] / 255)
  image <- matrix(NA_character_, size[[2L]], size[[1L]])
  image[used] <- grDevices::rgb(shade)
  grDevices::as.raster(image)
}

plot_scatter <- function(scores, groups, xlim = NULL, ylim = NULL,
                         xlab = colnames(scores)[[1L]],
                         ylab = colnames(scores)[[2L]], cex = NULL, ...) {
  views <- plane_views(scores, xlim, ylim)
  x <- views[[1L]]
  y <- views[[2L]]
  graphics::plot.new()
  strip <- 0.14 * min(graphics::par("pin"))
  frame <- open_frame(
    x$limits, y$limits,
    right = strip + legend_inches(groups$labels), top = strip,
    equal = is.null(xlim) && is.null(ylim) && !any(is_far(views))
  )
  corner <- c(frame$x[[2L]], frame$y[[2L]])
  reach <- graphics::xyinch(0.95 * strip)
  draw_densities(
    view_densities(x, groups), groups, frame$x,
    function(at, height) cbind(at, corner[[2L]] + height * reach[[2L]])
  )
  draw_densities(
    view_densities(y, groups), groups, frame$y,
    function(at, height) cbind(corner[[1L]] + height * reach[[1L]], at)
  )
  draw_views(x, y, groups, frame, cex)
  label_frame(frame, xlab, ylab, ...)
  draw_far_note(views, at = mean(frame$x))
  draw_legend(groups, corner[[1L]] + reach[[1L]], corner[[2L]])
}

# The lower triangle of scatter plots, with densities on the diagonal.
plot_pairs <- function(scores, groups, main = NULL, cex = NULL, ...) {
  d <- ncol(scores)
  old <- graphics::par(c("mfrow", "cex", "mex", "mar", "oma"))
  on.exit(graphics::par(old))
  views <- column_views(scores)
  below <- 3.5 + any(is_far(views))
  graphics::par(
    mfcol = c(d, d), mar = rep(0.25, 4L),
    oma = c(below, 3.8, if (is.null(main)) 1 else 3, 1), cex = 0.85 * old$cex
  )
  for (j in seq_len(d)) {
    for (i in seq_len(d)) {
      graphics::plot.new()
      if (i >= j) draw_pair(views, i, j, groups, cex)
      if (i == 1L && j == d) draw_legend(groups, "topright")
    }
  }
  draw_far_note(views, outer = TRUE)
  graphics::title(main, outer = TRUE, ...)
}

draw_pair <- function(views, i, j, groups, cex) {
  x <- views[[j]]
  frame <- open_frame(x$limits, if (i == j) c(0, 1.08) else views[[i]]$limits)
  if (i == j) {
    draw_densities(view_densities(x, groups), groups, frame$x, cbind)
    draw_far_ends(x, groups, cbind)
  } else {
    draw_views(x, views[[i]], groups, frame, cex)
  }
  graphics::box(col = "grey40", bty = if (i == j) "l" else "o")
  label <- function(side, k) {
    frame_axis(side, views[[k]]$limits)
    graphics::mtext(names(views)[[k]], side, 2, cex = graphics::par("cex"))
  }
  if (i == length(views)) label(1L, j)
  if (j == 1L && i > 1L) label(2L, i)
}
