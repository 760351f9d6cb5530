# Far rows would squash the others into a corner, so they are drawn at the edge.

far_colour <- "#D55E00"

# The room between the other rows and the far ones, as a share of their range.
far_gutter <- 0.08

# The range of the values that are not far: all of them, unless leaving some out
# would halve it. A far value lies beyond the core by more than 1.5 times its
# width. The core omits 1% on each side, or as many as may be lone rows.
near_range <- function(values) {
  whole <- range(values)
  n <- length(values)
  out <- max(n %/% 100L, min(most_lone_rows, ceiling(n / 20)))
  if (n < 10L) {
    return(whole)
  }
  ends <- c(out + 1L, n - out)
  core <- sort.int(values, partial = ends)[ends]
  # A core of tied values has no width of its own.
  fence <- core + c(-1.5, 1.5) * max(diff(core), 1e-6 * diff(whole))
  near <- range(values[values >= fence[[1L]] & values <= fence[[2L]]])
  tied <- diff(near) < 1e-5 * diff(whole)
  if (tied || diff(near) > diff(whole) / 2) whole else near
}

# One axis of a plot: the `values`, where each is drawn (`at`), the `side` (-1
# or 1) of each far one and 0 for the rest, and the `limits`. Within limits that
# the user gives, nothing is moved.
axis_view <- function(values, limits = NULL) {
  view <- list(
    values = values, at = values, side = integer(length(values)),
    limits = limits
  )
  if (!is.null(limits)) {
    return(view)
  }
  near <- near_range(values)
  view$side <- (values > near[[2L]]) - (values < near[[1L]])
  far <- which(view$side != 0L)
  edges <- near + c(-1, 1) * far_gutter * diff(near)
  view$at[far] <- edges[1L + (view$side[far] > 0L)]
  view$limits <- padded_range(view$at, if (length(far) > 0L) 0 else 0.05)
  view
}

column_views <- function(scores) {
  views <- lapply(seq_len(ncol(scores)), function(k) axis_view(scores[, k]))
  stats::setNames(views, colnames(scores))
}

# A user who sets either limit sees every row where it lies.
plane_views <- function(scores, xlim, ylim) {
  if (is.null(xlim) && is.null(ylim)) {
    return(column_views(scores))
  }
  views <- Map(function(k, limits) {
    values <- scores[, k]
    axis_view(values, if (is.null(limits)) padded_range(values) else limits)
  }, 1:2, list(xlim, ylim))
  stats::setNames(views, colnames(scores))
}

is_far <- function(views) {
  Reduce(`|`, lapply(views, function(view) view$side != 0L))
}

# For a list of views under their names; NULL if no row is far.
far_note <- function(views) {
  count <- sum(is_far(views))
  if (count == 0L) {
    return(NULL)
  }
  reach <- vapply(views, function(view) {
    view$values[[which.max(abs(view$values * view$side))]] * any(view$side != 0)
  }, 0)
  k <- which.max(abs(reach))
  paste0(
    "Arrowheads: ", counted(count, "far row"), " drawn at the edge, ",
    if (count > 1L) "out to " else "from ", names(views)[[k]], " = ",
    signif(reach[[k]], 3L)
  )
}

draw_far_note <- function(views, line = 3.2, ...) {
  note <- far_note(views)
  if (!is.null(note)) {
    size <- 0.8 * graphics::par("cex")
    graphics::mtext(note, 1L, line, cex = size, col = "grey30", ...)
  }
}

# Triangles at (x, y) that point along (across, up), towards the rows' places.
draw_far <- function(x, y, across, up, col, inches = 0.055) {
  if (length(x) == 0L) {
    return()
  }
  corners <- outer(c(0, 2.3, -2.3, NA), atan2(up, across), `+`)
  size <- graphics::xyinch(inches)
  graphics::polygon(
    rep(x, each = 4L) + size[[1L]] * c(cos(corners)),
    rep(y, each = 4L) + size[[2L]] * c(sin(corners)),
    col = col, border = "grey10", lwd = 0.5, xpd = NA
  )
}

far_colours <- function(groups, rows) {
  if (length(groups$col) == 1L) far_colour else groups$col[groups$index[rows]]
}

group_rows <- function(groups, rows) {
  groups$index <- groups$index[rows]
  groups
}

# A frame may be wider than the view, as a biplot's is.
at_edge <- function(view, limits) {
  far <- which(view$side != 0L)
  replace(view$at, far, mean(limits) + 0.46 * diff(limits) * view$side[far])
}

draw_views <- function(x, y, groups, frame, ...) {
  far <- is_far(list(x, y))
  draw_points(x$at[!far], y$at[!far], group_rows(groups, !far), frame, ...)
  draw_far(
    at_edge(x, frame$x)[far], at_edge(y, frame$y)[far], x$side[far],
    y$side[far], far_colours(groups, far)
  )
  clip_to(frame)
}

# The groups' densities of the rows that are not far.
view_densities <- function(view, groups, ...) {
  near <- view$side == 0L
  densities <- group_densities(view$values[near], groups$index[near], ...)
  densities$y <- densities$y * mean(near)
  densities
}

# One triangle for each side and group, under a density that `place` draws.
draw_far_ends <- function(view, groups, place, ...) {
  far <- which(view$side != 0L)
  far <- far[!duplicated(view$side[far] * groups$index[far])]
  if (length(far) > 0L) {
    stacked <- stats::ave(far, view$side[far], FUN = seq_along)
    at <- place(view$at[far], 0.07 * pmin(stacked, 12))
    draw_far(
      at[, 1L], at[, 2L], view$side[far], 0, far_colours(groups, far), ...
    )
  }
}
