# The groups of a plot: `index` (one for each point), `labels` (NULL when there
# is no legend), and `col` and `pch` (one for each group).
point_groups <- function(group, n, col = NULL, pch = NULL) {
  if (is.null(group)) {
    return(unlabelled_groups(n, col, pch))
  }
  group <- as_group(group)
  count <- nlevels(group)
  if (is.null(col)) col <- group_colours(count, is.ordered(group))
  if (is.null(pch)) pch <- if (is.ordered(group)) 16L else c(16L, 17L, 15L, 18L)
  list(
    index = as.integer(group), labels = levels(group),
    col = rep_len(as_colour(col), count), pch = rep_len(pch, count)
  )
}

# As in plot.default, `col` may give each point its own colour.
unlabelled_groups <- function(n, col, pch) {
  if (is.null(col)) col <- "#1F3B57"
  if (is.null(pch)) pch <- 16L
  col <- as_colour(col)
  colours <- unique(col)
  list(
    index = rep_len(match(col, colours), n), labels = NULL, col = colours,
    pch = rep_len(pch, length(colours))
  )
}

as_colour <- function(col) if (is.factor(col)) as.integer(col) else col

as_group <- function(group) {
  if (is.list(group)) {
    group <- interaction(group, sep = ", ", lex.order = TRUE)
  }
  if (is.numeric(group)) group <- numeric_group(group)
  group <- factor(group, exclude = NULL)
  levels(group)[is.na(levels(group))] <- "missing"
  if (nlevels(group) > 30L) {
    abort("`group` has ", nlevels(group), " levels; at most 30 can be shown.")
  }
  group
}

numeric_group <- function(values) {
  distinct <- sort(unique(values))
  if (length(distinct) <= 12L) {
    return(factor(distinct)[match(values, distinct)])
  }
  breaks <- unique(stats::quantile(values, 0:6 / 6, na.rm = TRUE))
  cut(values, breaks, include.lowest = TRUE, ordered_result = TRUE)
}

group_colours <- function(count, ordered = FALSE) {
  # Okabe and Ito's colours, which colour-blind readers can tell apart, without
  # the yellow that fades on white.
  safe <- grDevices::palette.colors(9L, "Okabe-Ito")[c(6, 7, 4, 8, 2, 3, 1, 9)]
  if (ordered) {
    grDevices::hcl.colors(count + 1L, "viridis")[seq_len(count)]
  } else if (count <= length(safe)) {
    unname(safe[seq_len(count)])
  } else {
    grDevices::hcl.colors(count, "Dark 3")
  }
}

# R draws its diamond smaller than its other solid symbols.
symbol_scale <- function(pch) ifelse(pch == 18L, 1.35, 1)

legend_size <- 0.85

legend_inches <- function(labels) {
  if (length(labels) == 0L) {
    return(0)
  }
  max(graphics::strwidth(labels, "inches", cex = legend_size)) +
    graphics::strwidth("MMMM", "inches", cex = legend_size)
}

draw_legend <- function(groups, ...) {
  if (length(groups$labels) > 0L) {
    graphics::legend(
      ...,
      legend = groups$labels, col = groups$col, pch = groups$pch,
      bty = "n", cex = legend_size, pt.cex = symbol_scale(groups$pch), xpd = NA
    )
  }
}
