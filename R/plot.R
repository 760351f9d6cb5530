#' Plot a fit
#'
#' Shows the non-Gaussian components, or checks that the rest is Gaussian.
#'
#' One component is drawn as a kernel density, two as a scatter plot with the
#' densities in its margins, and more as a matrix of pairs. The dashed curve is
#' the standard Gaussian, which has the scores' mean and variance. Above 5,000
#' rows, shading by the number of points replaces the symbols; every row still
#' counts. A fit without its data, such as one from shards, shows its subsample.
#' Plots of one or two components respect `par(mfrow)` and can be added to.
#'
#' @section The discarded part:
#' `part = "gaussian"`, which is also the plot of a fit with `d = 0`, checks the
#' whitened rest \eqn{z}, of dimension \eqn{q}, in up to three ways:
#'
#' * Its least Gaussian direction, found on half of the rows and plotted against
#'   Gaussian quantiles on the other half. A bend suggests a larger `d`.
#' * The distances \eqn{\Vert z \Vert} against their quantiles, which shows
#'   outliers and tails that are heavy in all directions.
#' * The mean of \eqn{\Vert z \Vert^2 / q} in slices of each component, which is
#'   level if the rest is independent of the signal.
#'
#' Under the model each point lies in the grey band with probability 0.999.
#' The checks use the subsample of a few thousand rows that a fit keeps.
#'
#' @param x A fit from [ngca()].
#' @param group What to colour by: a vector with a value for each row of the
#'   data, or a data frame of several. A numeric vector with many values is cut
#'   at its sextiles.
#' @param part `"signal"` for the components or `"gaussian"` for the rest.
#' @param components Which components to show; by default the first six at most.
#' @param newdata Rows to show instead of those that were fitted.
#' @param col,pch Colours and symbols, one for each group.
#' @param ... `main` and other arguments of [title()]; `cex` for the symbols;
#'   and, for one or two components, `xlab`, `ylab`, `xlim` and `ylim`.
#' @return `x`, invisibly.
#' @inherit ngca references
#' @seealso [biplot.ngca()] for the variables.
#' @examples
#' fit <- ngca(iris[1:4], d = 2)
#' plot(fit, group = iris$Species)
#' plot(fit, group = iris$Species, components = 1)
#' plot(fit, part = "gaussian")
#' @export
plot.ngca <- function(x, group = NULL, part = "signal", components = NULL,
                      newdata = NULL, col = NULL, pch = NULL, ...) {
  x <- current_fit(x)
  if (check_choice(part, c("signal", "gaussian")) == "gaussian") {
    plot_checks(gaussian_checks(x), ...)
  } else if (x$d == 0L) {
    plot_no_signal(x, ...)
  } else {
    shown <- shown_rows(x, components, newdata, group)
    plot_scores(shown$scores, shown$group, col, pch, ...)
  }
  invisible(x)
}

plot_no_signal <- function(fit, main = "No components: the data as noise",
                           ...) {
  plot_checks(gaussian_checks(fit), main, ...)
}

# For any matrix of white scores with column names.
plot_scores <- function(scores, group = NULL, col = NULL, pch = NULL, ...) {
  groups <- point_groups(group, nrow(scores), col, pch)
  draw <- switch(min(ncol(scores), 3L),
    plot_density,
    plot_scatter,
    plot_pairs
  )
  grDevices::dev.hold()
  on.exit(grDevices::dev.flush())
  draw(scores, groups, ...)
}

# The `scores` and `group` of the complete rows that a plot shows.
shown_rows <- function(fit, components, newdata, group) {
  components <- check_components(components, fit$d)
  if (is.null(newdata) && is.null(fit[["data"]])) {
    return(shown_sample(fit, components, group))
  }
  scores <- stats::predict(fit, newdata)
  group <- match_group(group, nrow(scores), if (is.null(newdata)) fit$na.action)
  rownames(scores) <- NULL
  complete <- !is.na(scores[, 1L])
  if (!any(complete)) abort("There are no complete rows to plot.")
  list(
    scores = scores[complete, components, drop = FALSE], group = group[complete]
  )
}

shown_sample <- function(fit, components, group) {
  y <- fit$sample
  if (!is.null(group) && is.null(attr(y, "rows"))) {
    abort("This fit does not hold its rows, so `group` needs `newdata`.")
  }
  list(
    scores = sample_scores(fit)[, components, drop = FALSE],
    group = match_group(group, fit$n, fit$na.action)[attr(y, "rows")]
  )
}

sample_scores <- function(fit) {
  scores <- product(fit$sample, fit$basis)
  colnames(scores) <- colnames(fit$coefficients)
  scores
}

# By default the first `shown`.
check_components <- function(components, d, shown = 6L) {
  if (is.null(components)) {
    return(seq_len(min(d, shown)))
  }
  valid <- is.numeric(components) && all(components %in% seq_len(d))
  if (!valid || length(components) == 0L || anyDuplicated(components)) {
    abort("`components` must be distinct numbers from 1 to ", d, ".")
  }
  components
}

# A group may still have values for the rows that the fit left out.
match_group <- function(group, n, omitted) {
  if (is.null(group)) {
    return(NULL)
  }
  group <- as_group(group)
  if (length(omitted) > 0L && length(group) == n + length(omitted)) {
    group <- group[-omitted]
  }
  if (length(group) != n) {
    abort("`group` has ", length(group), " values for ", n, " rows.")
  }
  group
}
