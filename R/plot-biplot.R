#' Biplot of a fit
#'
#' Draws the scores of two components with an arrow for each variable, or, for
#' one component, the variables' weights alone.
#'
#' With `arrows = "coefficients"`, variable \eqn{j} points to \eqn{s_j W_j}, its
#' row of [coef()] times its standard deviation: what it contributes to the
#' components. With `"correlations"` it points to its correlations with them:
#' how it varies along them. The two differ when variables are correlated.
#' The arrows' scale is on the top and right axes.
#'
#' @inheritParams plot.ngca
#' @param components One or two components, by number or by name; by default the
#'   first two.
#' @param arrows `"coefficients"` or `"correlations"`.
#' @param top The number of variables to show, longest arrows first.
#' @param ... As for [plot.ngca()].
#' @return The arrows of all variables, as a matrix, invisibly.
#' @inherit ngca references
#' @examples
#' fit <- ngca(iris[1:4], d = 2)
#' biplot(fit, group = iris$Species)
#' biplot(fit, components = 1, arrows = "correlations")
#' @importFrom stats biplot
#' @export
biplot.ngca <- function(x, group = NULL, components = NULL,
                        arrows = "coefficients", top = 12L, newdata = NULL,
                        col = NULL, pch = NULL, ...) {
  x <- current_fit(x)
  if (x$d == 0L) abort("The fit has no components, so it has no biplot.")
  components <- pick_components(components, x$coefficients, shown = 2L)
  if (length(components) > 2L) abort("A biplot shows one or two `components`.")
  arrows <- check_choice(arrows, names(arrow_labels))
  all_tips <- variable_arrows(x, arrows)[, components, drop = FALSE]
  tips <- all_tips[longest_arrows(all_tips, check_count(top)), , drop = FALSE]
  if (length(components) == 1L) {
    plot_weights(tips, arrow_labels[[arrows]], ...)
  } else {
    shown <- shown_rows(x, components, newdata, group)
    groups <- point_groups(shown$group, nrow(shown$scores), col, pch)
    plot_arrows(shown$scores, groups, tips, ...)
  }
  invisible(all_tips)
}

arrow_labels <- c(
  coefficients = "Standardised coefficient in",
  correlations = "Correlation with"
)

variable_arrows <- function(fit, arrows) {
  tips <- fit$coefficients
  tips[] <- switch(arrows,
    coefficients = tips * variable_sd(fit),
    correlations = crossprod(correlations(fit$inverse_whitener), fit$basis)
  )
  if (is.null(rownames(tips))) rownames(tips) <- seq_len(nrow(tips))
  tips
}

# The rows of the `top` longest arrows.
longest_arrows <- function(tips, top) {
  length <- rowSums(tips^2)
  order(-length)[seq_len(min(top, sum(length > 0)))]
}

# `ends`, if given, has each variable's interval in a column.
plot_weights <- function(tips, what, ends = NULL, xlim = range(0, tips, ends),
                         xlab = paste(what, colnames(tips)), ...) {
  rank <- order(tips)
  graphics::dotchart(
    tips[rank, 1L], rownames(tips)[rank],
    xlim = xlim, pch = 16L, xlab = xlab, ...
  )
  if (!is.null(ends)) {
    graphics::segments(ends[1L, rank], seq_along(rank), ends[2L, rank], lwd = 2)
  }
  graphics::abline(v = 0, lty = 2L, col = "grey40")
}

plot_arrows <- function(scores, groups, tips, xlim = NULL, ylim = NULL,
                        xlab = colnames(scores)[[1L]],
                        ylab = colnames(scores)[[2L]], cex = NULL, ...) {
  views <- plane_views(scores, xlim, ylim)
  moved <- any(is_far(views))
  # Axes with far rows have scales of their own, and the arrows follow them.
  spans <- if (moved) {
    vapply(views, function(view) max(diff(range(view$at)), 1e-6), 0)
  } else {
    rep(max(diff(range(scores)), 2), 2L)
  }
  stretch <- 0.45 * spans / max(sqrt(rowSums(tips^2)))
  ends <- tips * rep(stretch, each = nrow(tips))
  limits <- function(k, given) {
    if (!is.null(given)) {
      return(given)
    }
    padded_range(c(views[[k]]$at, 1.3 * ends[, k]), if (moved) 0 else 0.05)
  }
  graphics::plot.new()
  axis_room <- graphics::strwidth("-0.000", "inches")
  frame <- open_frame(
    limits(1L, xlim), limits(2L, ylim),
    right = axis_room + legend_inches(groups$labels), top = axis_room / 2,
    equal = is.null(xlim) && is.null(ylim)
  )
  draw_views(views[[1L]], views[[2L]], groups, frame, cex, opacity = 0.6)
  inches <- sweep(ends, 2L, graphics::xyinch(), "/")
  visible <- rowSums(inches^2) > 0.02^2
  graphics::arrows(
    0, 0, ends[visible, 1L], ends[visible, 2L],
    length = 0.07, angle = 20, lwd = 1.3, col = "grey10"
  )
  draw_labels(ends, rownames(tips), frame)
  for (k in 1:2) {
    frame_axis(
      2L + k, frame[[k]], stretch[[k]],
      pos = frame[[3L - k]][[2L]], col.axis = "grey40"
    )
  }
  label_frame(frame, xlab, ylab, ...)
  draw_far_note(views, at = mean(frame$x))
  draw_legend(groups, frame$x[[2L]] + graphics::xinch(axis_room), frame$y[[2L]])
}

# Labels just beyond the tips of arrows from the origin, inside the frame and
# clear of each other.
draw_labels <- function(tips, labels, frame, cex = 0.85) {
  half <- cbind(
    graphics::strwidth(labels, cex = cex) / 2 + graphics::xinch(0.03),
    graphics::strheight("M", cex = cex) * 0.85
  )
  at <- tips + half * tips / apply(abs(tips), 1L, max)
  at[, 1L] <- pmin(
    pmax(at[, 1L], frame$x[[1L]] + half[, 1L]), frame$x[[2L]] - half[, 1L]
  )
  clear <- separate_boxes(at, half)
  moved <- abs(clear[, 2L] - at[, 2L]) > half[, 2L]
  graphics::segments(
    tips[moved, 1L], tips[moved, 2L], clear[moved, 1L],
    (clear[, 2L] - sign(clear[, 2L] - tips[, 2L]) * half[, 2L])[moved],
    col = "grey60", lwd = 0.6
  )
  graphics::rect(
    clear[, 1L] - half[, 1L], clear[, 2L] - 0.8 * half[, 2L],
    clear[, 1L] + half[, 1L], clear[, 2L] + 0.8 * half[, 2L],
    col = grDevices::adjustcolor("white", 0.7), border = NA
  )
  graphics::text(clear, labels = labels, cex = cex, xpd = NA)
}

# Moves each box up or down, as little as frees it from the earlier ones. The
# first `fixed` stay.
separate_boxes <- function(centres, half, fixed = 1L) {
  for (i in seq_len(nrow(centres))[-seq_len(fixed)]) {
    earlier <- seq_len(i - 1L)
    gap <- abs(centres[earlier, 1L] - centres[i, 1L])
    near <- earlier[gap < half[earlier, 1L] + half[i, 1L]]
    room <- half[near, 2L] + half[i, 2L]
    taken <- centres[near, 2L]
    options <- c(centres[i, 2L], taken + 1.01 * room, taken - 1.01 * room)
    free <- Filter(function(y) all(abs(y - taken) >= room), options)
    centres[i, 2L] <- free[[which.min(abs(free - centres[i, 2L]))]]
  }
  centres
}
