#' Plot groups
#'
#' Shows the rows in the plane that separates their groups best, with each
#' score's densities in the margins.
#'
#' Rows that lie so far out that they would crowd all the others into a corner
#' are left out, and a line under the plot counts them. Give `xlim` and `ylim`
#' to see them.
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
  limited <- any(c("xlim", "ylim") %in% ...names())
  shown <- shown_groups(x, group, components, newdata, limited)
  plot_scores(shown$scores, shown$group, col, pch, ...)
  if (!is.null(shown$note)) graphics::mtext(shown$note, 1L, 3.2, cex = 0.8)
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
  draw(shown$scores, groups) + gg_colours(groups) +
    ggplot2::labs(caption = shown$note)
}

# nolint end

# From the centre of its group, in scores of unit variance.
farthest_shown <- 8

shown_groups <- function(fit, group, components, newdata, all = FALSE) {
  scores <- stats::predict(fit, newdata)
  cluster <- stats::predict(fit, newdata, "cluster")
  if (is.null(components)) components <- seq_len(min(ncol(scores), 2L))
  components <- check_components(components, ncol(scores))
  scores <- `rownames<-`(scores[, components, drop = FALSE], NULL)
  group <- if (is.null(group)) {
    found_groups(cluster, fit$k)
  } else {
    match_group(group, nrow(scores), if (is.null(newdata)) fit$na.action)
  }
  centres <- crossprod(t(fit$means) - fit$center, fit$coefficients)
  gaps <- scores - centres[cluster, components, drop = FALSE]
  far <- rowSums(abs(gaps) > farthest_shown) > 0L
  if (all || all(far, na.rm = TRUE)) far[!is.na(far)] <- FALSE
  kept <- which(!far)
  if (length(kept) == 0L) abort("There are no complete rows to plot.")
  hidden <- sum(far, na.rm = TRUE)
  list(
    scores = scores[kept, , drop = FALSE], group = group[kept],
    note = if (hidden > 0L) paste(counted(hidden, "far row"), "not shown")
  )
}

# Past what a legend can hold, the smallest groups share a colour.
found_groups <- function(cluster, k) {
  labels <- paste("group", seq_len(k))
  labels[k > most_shown_groups & seq_len(k) >= most_shown_groups] <- "others"
  factor(labels[cluster], unique(labels))
}
most_shown_groups <- 30L
