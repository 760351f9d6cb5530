#' Show outlying rows
#'
#' `print()` counts the flagged rows and lists the oddest. `plot()` draws each
#' row's score in the order of the data, with the cutoff as a dashed line, and
#' labels the flagged rows. High scores are on a logarithmic scale.
#'
#' @param x A result of [ngca_outliers()].
#' @param top The most rows to list or label, oddest first.
#' @param digits The significant digits of the scores.
#' @param xlab,ylab,xlim,ylim As in [plot.default()].
#' @param col The colours of ordinary and of flagged rows.
#' @param ... For `plot()`, arguments of [title()] such as `main`. For
#'   `print()`, those of [print.data.frame()].
#' @return `x`, invisibly.
#' @examplesIf requireNamespace("MASS", quietly = TRUE)
#' odd <- ngca_outliers(log(MASS::Animals))
#' print(odd, top = 3)
#' plot(odd, main = "Brain and body weights")
#' @export
plot.ngca_outliers <- function(x, top = 20L, xlab = "Row", ylab = "Score",
                               xlim = NULL, ylim = NULL,
                               col = c("#1F3B57", "#D55E00"), ...) {
  top <- check_count(top, 0L)
  if (!is_whole_result(x) || all(is.na(x$score))) {
    abort("There are no scores to plot.")
  }
  rows <- which(!is.na(x$score))
  cutoff <- attr(x, "cutoff")
  if (is.null(xlim)) xlim <- padded_range(rows)
  if (is.null(ylim)) ylim <- c(0, 1.3 * max(x$score[rows], cutoff))
  height <- stretched(x$score)
  col <- rep_len(col, 2L)
  graphics::plot.new()
  frame <- open_frame(xlim, stretched(ylim))
  flagged <- oddest_rows(x, which(x$outlier))
  rows <- rows[!x$outlier[rows]]
  groups <- point_groups(NULL, length(rows), col[[1L]])
  draw_points(rows, height[rows], groups, frame)
  graphics::abline(h = stretched(cutoff), lty = 2L, col = "grey40")
  graphics::points(flagged, height[flagged], pch = 17L, col = col[[2L]])
  named <- utils::head(flagged, top)
  label_rows(named, height[named], attr(x, "row.names")[named], frame)
  frame_axis(1L, frame$x)
  ticks <- c(0, 0.5, outer(c(1, 2, 5), 10^(0:9)))
  ticks <- ticks[ticks >= min(ylim) & ticks <= max(ylim)]
  graphics::axis(
    2L, stretched(ticks), format(ticks, trim = TRUE, drop0trailing = TRUE),
    lwd = 0, lwd.ticks = 1, col = "grey40", las = 1L, tcl = -0.3,
    mgp = c(3, 0.55, 0), cex.axis = 0.9
  )
  graphics::box(col = "grey40")
  graphics::title(xlab = xlab, ylab = ylab, mgp = c(2.2, 1, 0), ...)
  invisible(x)
}

# Linear near 0 and logarithmic far out, so that one wild row leaves room.
stretched <- function(score) asinh(2 * score)

# Labels go on the side that has more room, and give way to the symbols.
label_rows <- function(x, y, labels, frame, cex = 0.8) {
  shown <- x >= min(frame$x) & x <= max(frame$x) &
    y >= min(frame$y) & y <= max(frame$y)
  if (!any(shown)) {
    return(invisible())
  }
  tips <- cbind(x, y)[shown, , drop = FALSE]
  labels <- as.character(labels[shown])
  half <- cbind(
    graphics::strwidth(labels, cex = cex) / 2 + graphics::xinch(0.02),
    graphics::strheight("M", cex = cex) * 0.7
  )
  side <- ifelse(tips[, 1L] > mean(frame$x), -1, 1)
  beside <- tips[, 1L] + side * graphics::xinch(0.12)
  symbols <- matrix(graphics::xyinch(0.04), nrow(tips), 2L, byrow = TRUE)
  at <- cbind(beside + side * half[, 1L], tips[, 2L])
  at <- separate_boxes(rbind(tips, at), rbind(symbols, half), nrow(tips))
  at <- at[-seq_len(nrow(tips)), , drop = FALSE]
  graphics::segments(
    tips[, 1L], tips[, 2L], beside, at[, 2L],
    col = "grey60", lwd = 0.6, xpd = NA
  )
  graphics::text(at, labels = labels, cex = cex, xpd = NA)
}

#' @rdname plot.ngca_outliers
#' @export
print.ngca_outliers <- function(x, top = 10L, digits = 3L, ...) {
  top <- check_count(top, 0L)
  if (!is_whole_result(x)) {
    print(plain_frame(x), digits = digits, ...)
    return(invisible(x))
  }
  flagged <- which(x$outlier)
  scored <- which(!is.na(x$score))
  writeLines(describe_outliers(x, length(flagged), length(scored)))
  shown <- if (length(flagged) > 0L) {
    utils::head(oddest_rows(x, flagged), top)
  } else {
    utils::head(oddest_rows(x, scored), min(top, 3L))
  }
  if (length(shown) > 0L) {
    writeLines(if (length(flagged) > 0L) "" else c("", "The highest scores:"))
    print(x[shown, , drop = FALSE], digits = digits, ...)
  }
  if (length(flagged) > length(shown)) {
    writeLines(paste0(
      "... and ", length(flagged) - length(shown), " more; see `$outlier`."
    ))
  }
  invisible(x)
}

describe_outliers <- function(x, flagged, scored) {
  c(
    paste0(
      if (flagged > 0L) counted(flagged, "outlier") else "No outliers", " in ",
      counted(scored, "row"), " at level ", format(attr(x, "level")),
      " (a score above ", format(attr(x, "cutoff"), digits = 3L), ")."
    ),
    if (scored < nrow(x)) {
      paste(counted(nrow(x) - scored, "row"), "not scored, for missing values.")
    }
  )
}

oddest_rows <- function(x, rows) rows[order(-x$score[rows])]

# Other packages' verbs can keep the class and drop what it needs.
is_whole_result <- function(x) {
  is.numeric(x[["score"]]) && is.logical(x[["outlier"]]) &&
    !is.null(attr(x, "cutoff"))
}

plain_frame <- function(x) {
  structure(
    x,
    level = NULL, cutoff = NULL, components = NULL,
    class = setdiff(class(x), "ngca_outliers")
  )
}

#' @export
`[.ngca_outliers` <- function(x, ...) {
  part <- NextMethod()
  if (is.data.frame(part)) plain_frame(part) else part
}
