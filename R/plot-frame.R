# A frame is the part of the plot region that holds the data: its limits `x`
# and `y`. Margins and legends take the rest of the region, so no graphical
# parameter changes, par(mfrow) works, and users can add to the plot.

# `right` and `top` are the inches to keep free. With `equal`, the axes get one
# scale unless that would leave much of the frame empty.
open_frame <- function(xlim, ylim, right = 0, top = 0, equal = FALSE) {
  region <- graphics::par("pin")
  inches <- pmax(region - c(right, top), region / 2)
  per_inch <- c(diff(xlim), diff(ylim)) / inches
  if (equal && max(per_inch) < 1.6 * min(per_inch)) {
    per_inch[] <- max(per_inch)
    xlim <- mean(xlim) + c(-0.5, 0.5) * per_inch[[1L]] * inches[[1L]]
    ylim <- mean(ylim) + c(-0.5, 0.5) * per_inch[[2L]] * inches[[2L]]
  }
  graphics::plot.window(
    xlim[[1L]] + c(0, per_inch[[1L]] * region[[1L]]),
    ylim[[1L]] + c(0, per_inch[[2L]] * region[[2L]]),
    xaxs = "i", yaxs = "i"
  )
  list(x = xlim, y = ylim)
}

clip_to <- function(frame) {
  graphics::clip(frame$x[[1L]], frame$x[[2L]], frame$y[[1L]], frame$y[[2L]])
}

# One unit of the axis is `stretch` units of the plot.
frame_axis <- function(side, limits, stretch = 1, ..., at = NULL) {
  if (is.null(at)) at <- pretty(limits / stretch)
  at <- at[at * stretch >= min(limits) & at * stretch <= max(limits)]
  graphics::axis(
    side, at * stretch, format(at, trim = TRUE),
    lwd = 0, lwd.ticks = 1, col = "grey40", las = 1L, tcl = -0.3,
    mgp = c(3, 0.55, 0), cex.axis = 0.9, ...
  )
}

label_frame <- function(frame, xlab, ylab, ..., x_ticks = NULL,
                        adj = graphics::grconvertX(mean(frame$x), to = "npc")) {
  frame_axis(1L, frame$x, at = x_ticks)
  frame_axis(2L, frame$y)
  graphics::rect(
    frame$x[[1L]], frame$y[[1L]], frame$x[[2L]], frame$y[[2L]],
    border = "grey40", xpd = NA
  )
  graphics::mtext(xlab, 1L, 2, at = mean(frame$x), cex = graphics::par("cex"))
  graphics::mtext(ylab, 2L, 2.4, at = mean(frame$y), cex = graphics::par("cex"))
  graphics::title(..., adj = adj)
}

padded_range <- function(values, least = 0.05) {
  limits <- range(values)
  limits + c(-1, 1) * max(0.05 * diff(limits), least)
}
