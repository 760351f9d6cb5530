#' Plot a confidence region
#'
#' The `"variables"` view is a biplot of the coefficients, each times its
#' variable's standard deviation, with a labelled ellipse for each variable (an
#' interval, for one component). With `axes = FALSE`, an ellipse holds every
#' value that the variable's coefficients take over the region, so the ellipses
#' hold together at the region's level. By default each is widened by the error
#' of the axes and their scale, as in [vcov.ngca()], at that level for its own
#' variable. One that leaves out the origin marks a variable that plays a part.
#' For an exact region they come from the ellipsoid that approximates it. If the
#' fit has rivals, the ellipses are for the fit's own peak, and open circles
#' mark each variable's coefficients in the rivals.
#'
#' With three variables, the `"sphere"` view draws the region on the sphere of
#' directions of the standardised variables, and magnified beside it. The
#' direction is that of the coefficients for `d = 1`, and the normal of their
#' plane for `d = 2`.
#'
#' @param x A region from [ngca_region()].
#' @param view `"variables"` or `"sphere"`. By default the sphere, if there are
#'   three variables.
#' @param components The one or two components of the biplot.
#' @param top The most variables to draw, longest arrows first.
#' @param axes Whether the ellipses include the errors of the axes.
#' @param ... Passed to [graphics::title()], such as `main`.
#' @return `x`, invisibly.
#' @references
#' Bean, D. (2014). *Non-Gaussian Component Analysis*. PhD thesis, University
#' of California, Berkeley. Section 2.3.
#' @examples
#' plot(ngca_region(ngca(ngca_sim("gamma", 500, 5)$x, 2), type = "wald"))
#' plot(ngca_region(ngca(ngca_sim(rexp, 200, 3)$x, 1), type = "wald"))
#' @export
plot.ngca_region <- function(x, view = NULL, components = NULL, top = 12L,
                             axes = TRUE, ...) {
  x$fit <- fit <- current_fit(x$fit)
  spherical <- length(fit$center) == 3L && fit$rank == 3L && !is_certain(fit)
  if (is.null(view)) view <- if (spherical) "sphere" else "variables"
  if (check_choice(view, c("variables", "sphere")) == "variables") {
    shapes <- region_ellipses(x, components, top, axes)
    draw <- if (ncol(shapes$tips) == 1L) plot_intervals else plot_ellipses
    draw(shapes, ...)
  } else if (spherical) {
    plot_sphere(x, ...)
  } else {
    abort("The sphere needs 3 variables of full rank, and d of 1 or 2.")
  }
  invisible(x)
}

check_drawable <- function(region) {
  if (is.na(region$angle)) abort("The region is empty: nothing can be drawn.")
}

# `tips`: the standardised coefficients, a named row for each variable.
# `outlines`: for each, a matrix of points round its ellipse, or with one
# component the two ends of its interval. `rivals`: the tips in each rival, one
# set below another, and `note` says what they are.
region_ellipses <- function(region, components = NULL, top = 12L, axes = TRUE) {
  fit <- current_fit(region$fit)
  check_drawable(region)
  if (fit$d == 0L) abort("The fit has no components to draw.")
  components <- pick_components(components, fit$coefficients, shown = 2L)
  if (length(components) > 2L) abort("A plot shows one or two `components`.")
  tips <- variable_arrows(fit, "coefficients")[, components, drop = FALSE]
  shown <- longest_arrows(tips, check_count(top))
  tips <- tips[shown, , drop = FALSE]
  loadings <- standardised_whitener(fit)[shown, , drop = FALSE]
  centres <- loadings %*% region$centre[, components, drop = FALSE]
  unit <- if (ncol(tips) == 1L) cbind(c(-1, 1)) else circle_points(73L)
  reach <- numeric(length(shown))
  within <- diag(0, fit$d)
  if (!is_certain(fit)) {
    rest <- loadings %*% complement(region$centre)
    reach <- rowSums((rest %*% region$across) * rest)
    within <- region$within
  }
  turns <- with_axes(list(factor = diag(0, fit$d)), fit, axes)
  note_missing_axes(turns, fit, axes)
  weights <- loadings %*% fit$basis
  outlines <- lapply(seq_along(shown), function(j) {
    shape <- reach[[j]] * within
    if (!is.null(turns$axes)) {
      shape <- shape + turn_block(turns$axes, weights[j, ]) * ncol(tips) *
        stats::qf(region$level, ncol(tips), turns$axes$df)
    }
    root <- positive_power(shape[components, components, drop = FALSE], 0.5)
    unit %*% root + rep(centres[j, ], each = nrow(unit))
  })
  rivals <- lapply(rivals_of(region$contest), function(rival) {
    loadings %*% rival$basis[, components, drop = FALSE]
  })
  list(
    tips = tips, outlines = outlines, note = rivals_note(region),
    rivals = do.call(rbind, c(list(tips[0L, , drop = FALSE]), rivals))
  )
}

rivals_note <- function(region) {
  count <- length(region$rivals)
  if (count > 0L) {
    paste("Open circles:", counted(count, "rival subspace"), "in the region")
  }
}

draw_note <- function(note, line = 3.8) {
  if (!is.null(note)) {
    graphics::mtext(note, 1L, line, cex = 0.85 * graphics::par("cex"))
  }
}

standardised_whitener <- function(fit) {
  fit$whitener * variable_sd(fit)
}

circle_points <- function(count) on_circle(seq(0, 2 * pi, length.out = count))

coefficient_label <- function(tips, k) {
  paste(arrow_labels[["coefficients"]], colnames(tips)[[k]])
}

plot_intervals <- function(shapes, xlim = range(0, tips, ends, shapes$rivals),
                           ...) {
  tips <- shapes$tips
  ends <- do.call(cbind, shapes$outlines)
  plot_weights(tips, arrow_labels[["coefficients"]], ends, xlim, ...)
  heights <- rep_len(order(order(tips)), length(shapes$rivals))
  graphics::points(c(shapes$rivals), heights)
  draw_note(shapes$note)
}

draw_outline <- function(points, col = group_colours(1L)) {
  graphics::polygon(
    points,
    col = grDevices::adjustcolor(col, 0.2), border = col
  )
}

plot_ellipses <- function(shapes, xlab = coefficient_label(shapes$tips, 1L),
                          ylab = coefficient_label(shapes$tips, 2L), ...) {
  tips <- shapes$tips
  extent <- rbind(0, tips, shapes$rivals, do.call(rbind, shapes$outlines))
  limits <- apply(extent, 2L, grDevices::extendrange, f = 0.1)
  graphics::plot.new()
  frame <- open_frame(limits[, 1L], limits[, 2L], equal = TRUE)
  clip_to(frame)
  graphics::abline(h = 0, v = 0, lty = 2L, col = "grey70")
  colours <- group_colours(nrow(tips))
  Map(draw_outline, shapes$outlines, colours)
  graphics::segments(0, 0, tips[, 1L], tips[, 2L], col = colours)
  graphics::points(tips, pch = 16L, cex = 0.6, col = colours)
  graphics::points(shapes$rivals, col = colours)
  draw_labels(tips, rownames(tips), frame)
  draw_note(shapes$note)
  label_frame(frame, xlab, ylab, ...)
}
