#' Scree plot of a fit
#'
#' Draws each component's strength in turn, coloured by its kind.
#'
#' Components are ordered by negentropy, apart from dependent ones, which stay
#' together. Their shares of the variance follow no order. [summary.ngca()]
#' describes the measures and the kinds.
#'
#' @inheritParams plot.ngca
#' @param npcs The number of components to show; by default all.
#' @param type `"barplot"` or `"lines"`.
#' @param measure `"negentropy"`, `"variance"` or `"evidence"`.
#' @param col Colours for the components, instead of those of their kinds.
#' @param xlab,ylab,ylim,... Labels, limits, and other arguments of [title()].
#' @return The heights, under the components' names, invisibly.
#' @inherit ngca references
#' @examples
#' fit <- ngca(quakes)
#' screeplot(fit)
#' screeplot(fit, type = "lines", measure = "variance")
#' @importFrom stats screeplot
#' @export
screeplot.ngca <- function(x, npcs = x$d, type = "barplot",
                           measure = "negentropy", col = NULL,
                           xlab = "Component", ylab = NULL, ylim = NULL, ...) {
  x <- current_fit(x)
  if (x$d == 0L) abort("The fit has no components, so it has no scree plot.")
  bars <- check_choice(type, c("barplot", "lines")) == "barplot"
  measure <- check_choice(measure, names(measure_labels))
  table <- utils::head(component_table(x), check_count(npcs))
  heights <- stats::setNames(table[[measure]], rownames(table))
  if (anyNA(heights)) abort("This saved fit does not know its total variance.")
  kinds <- if (is.null(col)) intersect(kind_names, table$kind)
  if (is.null(col)) col <- kind_colours(table$kind)
  if (is.null(ylim)) ylim <- c(0, 1.04 * max(heights, 1e-6))
  at <- seq_along(heights)
  graphics::plot.new()
  frame <- open_frame(range(at) + c(-0.7, 0.7), ylim, legend_inches(kinds))
  if (bars) {
    graphics::rect(at - 0.4, 0, at + 0.4, heights, col = col, border = NA)
  } else {
    graphics::lines(at, heights, col = "grey60")
    graphics::points(at, heights, col = col, pch = 16L)
  }
  ticks <- if (length(at) > 12L) intersect(c(1L, pretty(at)), at) else at
  if (is.null(ylab)) ylab <- measure_labels[[measure]]
  label_frame(frame, xlab, ylab, ..., x_ticks = ticks)
  key <- list(labels = kinds, col = kind_colours(kinds), pch = 15L)
  draw_legend(key, frame$x[[2L]], frame$y[[2L]])
  invisible(heights)
}

measure_labels <- c(
  negentropy = "Negentropy (nats)", variance = "Share of the total variance",
  evidence = "Evidence (nats)"
)
