# A heat map of the loadings.

most_mapped_variables <- 64L

# Each variable's loadings over its standard deviation, so that units play no
# part: the `values`, and a `note` if weaker variables had to be left out.
mapped_loadings <- function(fit, components) {
  values <- variable_arrows(fit, "correlations")[, components, drop = FALSE]
  p <- nrow(values)
  if (p <= most_mapped_variables) {
    return(list(values = values))
  }
  # A sparse fit's own variables come first.
  strength <- rowSums(values^2) + seq_len(p) %in% fit$sparse$variables
  shown <- sort(order(-strength)[seq_len(most_mapped_variables)])
  list(values = values[shown, , drop = FALSE], note = paste0(
    "The strongest ", length(shown), " of ", counted(p, "variable"), "."
  ))
}

loading_colours <- function() grDevices::hcl.colors(41L, "Blue-Red 3")

loading_name <- "Correlation"

plot_loadings <- function(values, kinds, col = NULL, note = NULL, main = NULL,
                          ...) {
  if (is.null(col)) col <- loading_colours()
  labels <- list(kind_titles(colnames(values), kinds), rownames(values))
  figure <- graphics::par("fin")
  line <- graphics::par("csi")
  widths <- vapply(labels, function(x) max(graphics::strwidth(x, "in")), 0)
  # Labels shrink to fit their cells, and to leave most of the figure to them.
  cex <- pmin(
    0.85, 0.85 * figure / rev(dim(values)) / line, 0.25 * rev(figure) / widths
  )
  old <- graphics::par(mai = pmin(0.35 * figure[c(2L, 1L)], c(
    widths * cex + line * c(if (is.null(note)) 0.8 else 1.8, 0.8),
    line * if (is.null(main)) 1.5 else 3, 0.1
  )))
  on.exit(graphics::par(old))
  graphics::plot.new()
  p <- nrow(values)
  d <- ncol(values)
  open_frame(c(0.5, d + 0.5), c(0.5, p + 0.5), right = 4 * line)
  shade <- function(r) col[pmax(ceiling((r + 1) / 2.000001 * length(col)), 1L)]
  x <- c(base::col(values))
  y <- p + 1L - c(row(values))
  graphics::rect(
    x - 0.5, y - 0.5, x + 0.5, y + 0.5,
    col = shade(values), border = "white", lwd = 0.5
  )
  if (graphics::strwidth("-0.00") < 1 && graphics::strheight("0") < 0.6) {
    ink <- ifelse(abs(values) > 0.55, "white", "grey10")
    graphics::text(x, y, fixed_digits(values, 2L), cex = 0.8, col = ink)
  }
  size <- cex * graphics::par("cex")
  graphics::mtext(labels[[1L]], 1L, 0.3, at = 1:d, las = 2L, cex = size[[1L]])
  graphics::mtext(labels[[2L]], 2L, 0.3, at = p:1, las = 2L, cex = size[[2L]])
  draw_colour_key(shade, d + 0.5 + graphics::xinch(line), p + 0.5, 0.4 * p)
  draw_footnote(note, graphics::par("mar")[[1L]] - 1.2)
  graphics::title(main, ...)
}

draw_colour_key <- function(shade, left, top, height) {
  right <- left + graphics::xinch(0.7 * graphics::par("csi"))
  level <- function(r) top + height * (r - 1) / 2
  steps <- seq(-1, 0.95, by = 0.05)
  graphics::rect(
    left, level(steps), right, level(steps + 0.05),
    col = shade(steps + 0.025), border = NA
  )
  graphics::text(right, level(-1:1), -1:1, pos = 4L, cex = 0.75, xpd = NA)
  graphics::text(
    (left + right) / 2, top, loading_name,
    adj = c(0.3, -1), cex = 0.75, xpd = NA
  )
}
