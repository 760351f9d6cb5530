# Kernel densities of one component on a grid: `x`, and `y` with a column for
# each group, scaled by the group's share so that the columns add up.
group_densities <- function(values, index, nodes = 2048L) {
  limits <- range(values)
  widest <- max(length(values)^-0.2 * stats::sd(values), 1e-3, na.rm = TRUE)
  # The margin keeps the circular convolution from wrapping round.
  limits <- limits + c(-4, 4) * widest
  step <- diff(limits) / nodes
  cell <- ceiling((values - limits[[1L]]) / step) + nodes * (index - 1L)
  shares <- matrix(tabulate(cell, nodes * max(index)) / length(values), nodes)
  spectra <- stats::mvfft(shares)
  kernel <- best_kernel(rowSums(spectra), length(values), widest / step)
  y <- Re(stats::mvfft(spectra * kernel, inverse = TRUE)) / (nodes * step)
  list(x = limits[[1L]] + (seq_len(nodes) - 0.5) * step, y = pmax(y, 0))
}

# The transform of the Gaussian kernel that cross-validates best. Rules of thumb
# would smooth away the very structure that the fit found. The noise term is
# doubled, so that chance bumps are not drawn.
best_kernel <- function(spectrum, n, widest) {
  nodes <- length(spectrum)
  frequency <- 2 * pi * pmin(0:(nodes - 1L), nodes:1) / nodes
  widths <- pmax(widest * 0.8^(0:24), 2)
  kernels <- exp(-outer(frequency, widths)^2 / 2)
  power <- Mod(spectrum)^2
  risk <- colSums(kernels^2 * power - 2 * kernels * (power - 2 / n))
  kernels[, which.min(risk)]
}

# Draws densities against the standard Gaussian within `limits`. `place` maps a
# position and a height, from 0 to 1, to the plot's coordinates.
draw_densities <- function(densities, groups, limits, place, top = NULL) {
  shown <- densities$x >= min(limits) & densities$x <= max(limits)
  x <- densities$x[shown]
  y <- densities$y[shown, , drop = FALSE]
  if (is.null(top)) top <- density_top(densities)
  area <- function(height, col, opacity) {
    # An outline along a group's empty stretches would hide the other groups.
    outline <- replace(height, height < top / 300, NA)
    graphics::polygon(
      place(c(x[1L], x, x[length(x)]), c(0, height, 0) / top),
      col = grDevices::adjustcolor(col, opacity), border = NA
    )
    graphics::lines(place(x, outline / top), col = col)
  }
  if (ncol(y) > 1L) area(rowSums(y), "grey60", 0.15)
  for (k in seq_len(ncol(y))) area(y[, k], groups$col[[k]], 0.25)
  x <- seq(limits[[1L]], limits[[2L]], length.out = 400L)
  graphics::lines(place(x, stats::dnorm(x) / top), lty = 2L, col = "grey20")
}

density_top <- function(densities) max(rowSums(densities$y), stats::dnorm(0))

plot_density <- function(scores, groups, xlim = NULL, ylim = NULL,
                         xlab = colnames(scores), ylab = "Density", ...) {
  view <- axis_view(scores[, 1L], xlim)
  near <- view$side == 0L
  densities <- view_densities(view, groups)
  if (is.null(xlim)) {
    xlim <- grDevices::extendrange(c(range(view$at), if (all(near)) c(-3, 3)))
  }
  if (is.null(ylim)) ylim <- c(-0.05, 1.04) * density_top(densities)
  graphics::plot.new()
  frame <- open_frame(xlim, ylim, right = legend_inches(groups$labels))
  clip_to(frame)
  draw_densities(densities, groups, frame$x, cbind, top = 1)
  draw_rug(view$at[near], group_rows(groups, near), frame)
  draw_far_ends(view, groups, function(at, up) cbind(at, up * frame$y[[2L]]))
  label_frame(frame, xlab, ylab, ...)
  draw_far_note(stats::setNames(list(view), colnames(scores)))
  draw_legend(groups, frame$x[[2L]], frame$y[[2L]])
  graphics::legend(
    frame$x[[2L]], frame$y[[2L]], "Gaussian",
    xjust = 1, yjust = 0.2, lty = 2L, col = "grey20", seg.len = 1.5, bty = "n",
    cex = legend_size, xpd = NA
  )
}

# The rug shows the lone rows that a density hides. One tick a spot is enough.
draw_rug <- function(values, groups, frame) {
  shown <- !duplicated(round(values * 600 / diff(frame$x)))
  graphics::segments(
    values[shown], frame$y[[1L]],
    y1 = frame$y[[1L]] + 0.025 * diff(frame$y),
    col = grDevices::adjustcolor(groups$col, 0.5)[groups$index[shown]]
  )
}
