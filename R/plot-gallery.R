# A density for each component, labelled by its kind.

kind_colours <- function(kinds) {
  colours <- group_colours(8L)[c(2L, 7L, 4L, 3L, 5L, 1L, 6L)]
  colours[match(kinds, kind_names)]
}

kind_titles <- function(names, kinds) paste0(names, ": ", kinds)

gallery_nodes <- 512L

# The columns and rows of `count` panels that best fill a region, when a panel
# is half again as wide as it is high.
panel_grid <- function(count, inches) {
  columns <- seq_len(count)
  rows <- ceiling(count / columns)
  best <- which.max(pmin(inches[[1L]] / columns / 1.5, inches[[2L]] / rows))
  c(ceiling(count / rows[[best]]), rows[[best]])
}

# The panels share one plot region, so any number of them fit on any device.
plot_gallery <- function(shown, kinds, col = NULL, note = NULL, main = NULL,
                         xlim = NULL, ...) {
  scores <- shown$scores
  groups <- point_groups(shown$group, nrow(scores), col)
  old <- graphics::par(mar = c(1.4, 0.5, if (is.null(main)) 0.5 else 3, 0.5))
  on.exit(graphics::par(old))
  graphics::plot.new()
  key <- legend_inches(groups$labels)
  inches <- graphics::par("pin")
  grid <- panel_grid(ncol(scores), pmax(inches - c(key, 0), inches / 2))
  open_frame(c(0, grid[[1L]]), c(-grid[[2L]], 0), right = key)
  titles <- kind_titles(colnames(scores), kinds)
  cex <- min(
    0.9, 0.92 / max(graphics::strwidth(titles)),
    0.13 / graphics::strheight("M")
  )
  colours <- kind_colours(kinds)
  any_far <- FALSE
  for (k in seq_along(titles)) {
    corner <- c((k - 1L) %% grid[[1L]], -((k - 1L) %/% grid[[1L]]))
    if (is.null(shown$group) && is.null(col)) groups$col <- colours[[k]]
    view <- axis_view(scores[, k], xlim)
    any_far <- any_far || any(view$side != 0L)
    draw_panel(view, groups, corner, titles[[k]], cex)
  }
  draw_legend(groups, grid[[1L]], 0)
  draw_footnote(c(note, gallery_key(any_far)))
  graphics::title(main, ...)
}

gallery_key <- function(any_far) {
  c("Dashed: the Gaussian.", if (any_far) "Arrowheads: far rows, at the edge.")
}

draw_footnote <- function(sentences, line = 0.2) {
  if (length(sentences) > 0L) {
    text <- paste(sentences, collapse = " ")
    fits <- 0.95 * graphics::par("fin")[[1L]] / graphics::strwidth(text, "in")
    size <- min(0.75, fits) * graphics::par("cex")
    graphics::mtext(text, 1L, line, cex = size, col = "grey30")
  }
}

# In the unit square whose top left is `corner`.
draw_panel <- function(view, groups, corner, title, cex) {
  line <- 1.7 * graphics::strheight("M", cex = cex)
  base <- corner[[2L]] - 1 + 1.3 * line
  limits <- view$limits
  place <- function(at, height) {
    cbind(
      corner[[1L]] + 0.05 + 0.9 * (at - limits[[1L]]) / diff(limits),
      base + height * (1 - 2.5 * line)
    )
  }
  densities <- view_densities(view, groups, gallery_nodes)
  draw_densities(densities, groups, limits, place)
  graphics::lines(place(limits, 0), col = "grey40")
  draw_far_ends(view, groups, place, inches = 0.055 * cex)
  near <- view$side == 0L
  draw_tail_rows(view$at[near], limits, place)
  ticks <- panel_ticks(if (all(near)) limits else range(view$at[near]))
  at <- place(ticks, 0)[, 1L]
  graphics::segments(at, base, y1 = base - line / 6, col = "grey40")
  graphics::text(at, base - 0.6 * line, ticks, cex = 0.8 * cex, col = "grey40")
  graphics::text(corner[[1L]] + 0.5, corner[[2L]] - line / 2, title, cex = cex)
}

# At least two round numbers within the limits.
panel_ticks <- function(limits) {
  for (count in c(3L, 5L, 8L)) {
    ticks <- pretty(limits, count)
    ticks <- ticks[ticks >= min(limits) & ticks <= max(limits)]
    if (length(ticks) > 1L) break
  }
  ticks
}

# A density hides single rows, so those with a stretch to themselves get a mark.
draw_tail_rows <- function(values, limits, place, stretches = 40L) {
  stretch <- ceiling((values - limits[[1L]]) / diff(limits) * stretches)
  stretch[stretch < 1L | stretch > stretches] <- NA
  alone <- values[which(tabulate(stretch)[stretch] <= 2L)]
  if (length(alone) > 0L) {
    foot <- place(alone, 0)
    graphics::segments(
      foot[, 1L], foot[, 2L],
      y1 = place(alone, 0.06)[, 2L], col = "grey30", lwd = 0.7
    )
  }
}
