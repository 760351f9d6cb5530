#' Plot groups
#'
#' Shows the rows in the plane that separates their groups best, with each
#' score's densities in the margins. Far rows are drawn at the edge.
#'
#' @param x,object A fit from [ngca_clusters()].
#' @param group What to colour by instead of the groups that were found, such as
#'   known classes: a vector with a value for each row, or a data frame of
#'   several.
#' @param components Which scores to show. One is drawn as a density, and more
#'   than two as a matrix of pairs. The default is the first two.
#' @inheritParams plot.ngca
#' @return `plot()` gives `x`, invisibly, and `autoplot()` a ggplot object.
#' @examples
#' fit <- ngca_clusters(iris[1:4], k = 3)
#' plot(fit)
#' plot(fit, group = iris$Species, components = 1)
#' @export
plot.ngca_clusters <- function(x, group = NULL, components = NULL,
                               newdata = NULL, col = NULL, pch = NULL, ...) {
  shown <- shown_groups(x, group, components, newdata)
  plot_scores(shown$scores, shown$group, col, pch, ...)
  invisible(x)
}

# nolint start: object_name_linter. The generic is ggplot2's.

#' @rdname plot.ngca_clusters
#' @exportS3Method ggplot2::autoplot
autoplot.ngca_clusters <- function(object, group = NULL, components = NULL,
                                   newdata = NULL, ...) {
  check_no_dots(...)
  shown <- shown_groups(object, group, components, newdata)
  groups <- point_groups(shown$group, nrow(shown$scores))
  draw <- if (ncol(shown$scores) == 1L) gg_density else gg_pairs
  draw(shown$scores, groups) + gg_colours(groups)
}

# nolint end

shown_groups <- function(fit, group, components, newdata) {
  scores <- unclass(stats::predict(fit, newdata))
  components <- pick_components(components, scores, 2L)
  group <- if (is.null(group)) {
    found_groups(stats::predict(fit, newdata, "cluster"), fit$k)
  } else {
    match_group(group, nrow(scores), if (is.null(newdata)) fit$na.action)
  }
  rownames(scores) <- NULL
  kept <- which(!is.na(scores[, 1L]))
  if (length(kept) == 0L) abort("There are no complete rows to plot.")
  list(scores = scores[kept, components, drop = FALSE], group = group[kept])
}

# Past what a legend can hold, the smallest groups share a colour.
found_groups <- function(cluster, k) {
  labels <- paste("group", seq_len(k))
  labels[k > most_shown_groups & seq_len(k) >= most_shown_groups] <- "others"
  factor(labels[cluster], unique(labels))
}
most_shown_groups <- 30L
