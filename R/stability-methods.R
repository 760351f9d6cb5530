# Printing and plotting the result of ngca_stability().

# The share of resamples that must find something for it to be called stable.
stable_share <- 0.8

similarity_names <- c(component = "correlation", group = "Jaccard index")

#' @rdname ngca_stability
#' @export
print.ngca_stability <- function(x, digits = 2L, ...) {
  digits <- check_count(digits)
  table <- x$table
  paragraphs(paste0(
    "Stability of ", counted(nrow(table), x$what), " in ",
    counted(nrow(x$similarities), "resample"), " (found: a match with a ",
    similarity_names[[x$what]], " of ", x$threshold, " or more)"
  ), "")
  shown <- fixed_digits(as.matrix(table), digits)
  shown[, "found"] <- paste0(round(100 * table$found), "%")
  colnames(shown)[2:3] <- c("median", "10% quantile")
  print(shown, quote = FALSE, right = TRUE)
  paragraphs("", describe_stability(x))
  invisible(x)
}

describe_stability <- function(x) {
  names <- rownames(x$table)
  if (x$what == "group") names <- paste("group", names)
  unstable <- x$table$found < stable_share
  bar <- paste0(100 * stable_share, "% of the resamples")
  if (!any(unstable)) {
    return(paste0("Every ", x$what, " is found in at least ", bar, "."))
  }
  turning <- if (x$what == "component") {
    x$table$similarity < x$threshold & x$table$in_subspace >= x$threshold
  }
  c(
    paste0("Found in under ", bar, ": ", list_some(names[unstable], 10L), "."),
    if (any(turning)) {
      paste0(
        "In the subspace of most refits, but not as an axis: ",
        list_some(names[turning], 10L), "."
      )
    }
  )
}

#' @rdname ngca_stability
#' @export
plot.ngca_stability <- function(x, ...) {
  similarities <- x$similarities
  count <- ncol(similarities)
  at <- seq_len(count)
  colours <- group_colours(2L)[1L + (x$table$found < stable_share)]
  graphics::plot.new()
  frame <- open_frame(c(0.4, count + 0.6), c(0, 1.1))
  graphics::segments(0.4, x$threshold, count + 0.6, lty = 2L, col = "grey40")
  spread <- seq(-0.25, 0.25, length.out = nrow(similarities))
  graphics::points(
    col(similarities) + spread, similarities,
    pch = 16L, cex = 0.6,
    col = grDevices::adjustcolor(colours, 0.5)[col(similarities)]
  )
  graphics::segments(at - 0.35, x$table$similarity, at + 0.35, lwd = 2)
  found <- paste0(round(100 * x$table$found), "%")
  fits <- count * graphics::strwidth("100%", cex = 0.8) < diff(frame$x)
  if (fits) graphics::text(at, 1.055, found, cex = 0.8, col = colours)
  label_frame(
    frame, paste0(
      c(component = "Component", group = "Group")[[x$what]],
      if (fits) ", and how often it is found"
    ),
    paste0("Match in each resample (", similarity_names[[x$what]], ")"), ...,
    x_ticks = at
  )
  invisible(x)
}
