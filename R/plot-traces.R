# The components against time, one above another.

# More than a page's width can show.
most_trace_points <- 1500L

# The scores of all the rows within `xlim`, NA where left out, and their times.
shown_series <- function(fit, components, newdata, xlim = NULL) {
  scores <- stats::predict(fit, newdata, components = components)
  timed <- stats::is.ts(scores)
  if (!timed && is.null(newdata) && inherits(fit$na.action, "omit")) {
    scores <- with_gaps(scores, fit$na.action)
  }
  time <- if (timed) c(stats::time(scores)) else seq_len(nrow(scores))
  rows <- seq_along(time)
  if (!is.null(xlim)) rows <- which(time >= min(xlim) & time <= max(xlim))
  scores <- unclass(scores)[rows, , drop = FALSE]
  if (all(is.na(scores))) abort("There are no complete rows to plot.")
  list(scores = scores, time = time[rows], name = if (timed) "Time" else "Row")
}

# A long trace becomes the `low` and `high` of each short stretch, so that no
# spike is lost. Neighbouring stretches share a value, and so join.
trace_envelope <- function(values, time) {
  n <- length(values)
  if (n <= 2L * most_trace_points) {
    return(list(time = time, low = values, high = values))
  }
  run <- ceiling(n / most_trace_points)
  first <- seq(1L, n - 1L, by = run)
  stretches <- matrix(values[outer(first, 0:run, `+`)], length(first))
  highest <- function(x) {
    x[is.na(x)] <- -Inf
    top <- x[cbind(seq_along(first), max.col(x, "first"))]
    replace(top, top == -Inf, NA)
  }
  list(
    time = time[first], low = -highest(-stretches), high = highest(stretches)
  )
}

# Each trace fills its own strip: the k-th is centred on -k.
stacked_traces <- function(series) {
  lapply(seq_len(ncol(series$scores)), function(k) {
    trace <- trace_envelope(unname(series$scores[, k]), series$time)
    limits <- range(trace$low, trace$high, 0, na.rm = TRUE)
    stack <- function(y) 0.9 * (y - mean(limits)) / max(diff(limits), 1e-9) - k
    list(time = trace$time, low = stack(trace$low), high = stack(trace$high))
  })
}

plot_traces <- function(series, kinds, col = NULL, note = NULL, xlim = NULL,
                        xlab = series$name, ...) {
  if (is.null(xlim)) xlim <- range(series$time)
  if (diff(xlim) == 0) xlim <- padded_range(xlim)
  d <- length(kinds)
  col <- rep_len(if (is.null(col)) kind_colours(kinds) else as_colour(col), d)
  graphics::plot.new()
  cex <- min(0.85, graphics::par("pin")[[2L]] / d / graphics::par("csi") * 1.2)
  room <- max(graphics::strwidth(kinds, "inches", cex = cex))
  frame <- open_frame(xlim, c(-d - 0.5, -0.5), right = room)
  traces <- stacked_traces(series)
  for (k in seq_len(d)) draw_trace(traces[[k]], col[[k]])
  frame_axis(1L, frame$x)
  graphics::segments(xlim[[1L]], -d - 0.5, xlim[[2L]], col = "grey40", xpd = NA)
  size <- graphics::par("cex")
  graphics::mtext(xlab, 1L, 2, at = mean(frame$x), cex = size)
  graphics::mtext(
    colnames(series$scores), 2L, 0.3,
    at = -(1:d), las = 2L, cex = cex * size
  )
  graphics::text(xlim[[2L]], -(1:d), kinds, pos = 4L, cex = cex, xpd = NA)
  draw_footnote(note, 3.2)
  graphics::title(...)
}

# Devices fill bars far faster than they stroke a line that doubles back.
draw_trace <- function(trace, col) {
  if (identical(trace$low, trace$high)) {
    return(graphics::lines(trace$time, trace$low, col = col, lwd = 0.7))
  }
  least <- graphics::yinch(0.004)
  graphics::segments(
    trace$time, trace$low - least,
    y1 = trace$high + least, col = col, lwd = 0.7, lend = "butt"
  )
}
