#' Plot a fit
#'
#' Shows the non-Gaussian components, or checks that the rest is Gaussian.
#'
#' There are four types of plot:
#'
#' * `"scatter"` draws two components with their densities in the margins, and
#'   more as a matrix of pairs (by default the first six). Above 5,000 rows,
#'   shading by the number of points replaces the symbols.
#' * `"density"` draws a kernel density for each component, labelled by its kind
#'   (see [summary.ngca()]). The dashed curve is the standard Gaussian, which
#'   has the scores' mean and variance.
#' * `"loadings"` is a heat map of each variable's loadings over its standard
#'   deviation, which are its correlations with the components. Of more than 64
#'   variables it shows the strongest.
#' * `"traces"` stacks the components against time, or against the row number,
#'   each on its own scale. `xlim` picks out a stretch.
#'
#' The last three show the first 64 components unless `components` says
#' otherwise. The default is `"density"` for one component or more than six, and
#' `"scatter"` in between. A series, plotted with no `group`, `components` or
#' settings of the axes or symbols, gets `"traces"`.
#'
#' Rows so far out that they would squash the others into under half of an axis
#' are drawn as arrowheads at its edge; `xlim` or `ylim` turns that off. A fit
#' without its data, such as one from shards, shows its subsample, and needs
#' `newdata` for traces. All but the matrix of pairs respect `par(mfrow)`.
#' Traces, and plots of one or two components, can be added to.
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
#' @param components Which components to show, by number or by name.
#' @param newdata Rows to show instead of those that were fitted.
#' @param col,pch Colours and symbols, one for each group. For traces, `col` has
#'   a colour for each component, and for loadings it is a scale from -1 to 1.
#' @param type `"scatter"`, `"density"`, `"loadings"` or `"traces"`.
#' @param ... `main` and other arguments of [title()]; `cex` for the symbols;
#'   `xlab`, `ylab`, `xlim` and `ylim` for one or two components; and `xlim` for
#'   densities and traces.
#' @return `x`, invisibly.
#' @inherit ngca references
#' @seealso [biplot.ngca()] for the variables, and [screeplot.ngca()].
#' @examples
#' fit <- ngca(iris[1:4], d = 2)
#' plot(fit, group = iris$Species)
#' plot(fit, group = iris$Species, components = 1)
#' plot(fit, part = "gaussian")
#'
#' fit <- ngca(quakes)
#' plot(fit, type = "density")
#' plot(fit, type = "loadings")
#' plot(ngca(diff(log(EuStockMarkets))), type = "traces", xlim = c(1997, 1998))
#' @export
plot.ngca <- function(x, group = NULL, part = "signal", components = NULL,
                      newdata = NULL, col = NULL, pch = NULL, type = NULL,
                      ...) {
  x <- current_fit(x)
  if (!shows_components(x, part, type, components)) {
    draw <- if (part == "gaussian") plot_checks else plot_no_signal
    draw(gaussian_checks(x), ...)
    return(invisible(x))
  }
  given <- c(
    given_names(group = group, newdata = newdata, pch = pch), ...names()
  )
  plan <- plot_plan(x, type, components, newdata, given)
  at <- plan$components
  grDevices::dev.hold()
  on.exit(grDevices::dev.flush())
  if (plan$type == "loadings") {
    map <- mapped_loadings(x, at)
    plot_loadings(map$values, plan$kinds, col, c(plan$note, map$note), ...)
  } else if (plan$type == "traces") {
    series <- shown_series(x, at, newdata, list(...)[["xlim"]])
    plot_traces(series, plan$kinds, col, plan$note, ...)
  } else {
    shown <- shown_rows(x, at, newdata, group)
    if (plan$type == "density") {
      plot_gallery(shown, plan$kinds, col, plan$note, ...)
    } else {
      plot_scores(shown$scores, shown$group, col, pch, ...)
    }
  }
  invisible(x)
}

# Otherwise the plot is of the checks of the rest.
shows_components <- function(fit, part, type, components) {
  signal <- check_choice(part, c("signal", "gaussian")) == "signal"
  if (!is.null(type)) check_choice(type, names(unused_arguments))
  given <- given_names(type = type, components = components)
  if (!signal && length(given) > 0L) {
    abort("`", given[[1L]], "` does not apply to part = \"gaussian\".")
  }
  signal && fit$d > 0L
}

given_names <- function(...) names(Filter(Negate(is.null), list(...)))

# For each type of plot, the arguments that mean nothing to it.
unused_arguments <- list(
  scatter = NULL,
  density = c("pch", "cex", "xlab", "ylab", "ylim"),
  loadings = c(
    "group", "newdata", "pch", "cex", "xlab", "ylab", "xlim", "ylim"
  ),
  traces = c("group", "pch", "cex", "ylab", "ylim")
)

most_in_pairs <- 6L
most_shown_components <- 64L

# The `type` of plot, its `components` with their `kinds`, and a `note` if some
# are left out. `given` names the caller's other arguments.
plot_plan <- function(fit, type, components, newdata, given) {
  if (is.null(type)) type <- default_type(fit, components, newdata, given)
  most <- if (type == "scatter") most_in_pairs else most_shown_components
  at <- pick_components(components, fit$coefficients, most)
  # The scatter plot of one component is its density, at full size.
  if (type == "density" && length(at) == 1L) type <- "scatter"
  unused <- intersect(given, unused_arguments[[type]])
  if (length(unused) > 0L) {
    abort("`", unused[[1L]], "` does not apply to type = \"", type, "\".")
  }
  list(
    type = type, components = at,
    kinds = if (type != "scatter") component_shapes(fit)$kind[at],
    note = if (is.null(components) && fit$d > most) {
      paste0("The first ", most, " of ", fit$d, " components.")
    }
  )
}

default_type <- function(fit, components, newdata, given) {
  fits <- function(type) !any(given %in% unused_arguments[[type]])
  has_rows <- !is.null(newdata) || !is.null(fit[["data"]])
  series <- isTRUE(fit[["serial"]]) || !is.null(series_times(fit, newdata))
  plain <- is.null(components) && !any(c("xlim", "xlab") %in% given)
  count <- if (is.null(components)) fit$d else length(components)
  if (all(series, has_rows, plain, fits("traces"))) {
    "traces"
  } else if (count > most_in_pairs && fits("density")) {
    "density"
  } else {
    "scatter"
  }
}

plot_no_signal <- function(checks, main = "No components: the data as noise",
                           ...) {
  plot_checks(checks, main, ...)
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
  components <- pick_components(components, fit$coefficients)
  if (is.null(newdata) && is.null(fit[["data"]])) {
    return(shown_sample(fit, components, group))
  }
  scores <- unclass(stats::predict(fit, newdata, components = components))
  omitted <- if (is.null(newdata)) fit$na.action
  # Under na.omit a series is padded, but its `group` need not be.
  if (length(omitted) > 0L && nrow(scores) > fit$n) {
    scores <- scores[-omitted, , drop = FALSE]
  }
  group <- match_group(group, nrow(scores), omitted)
  rownames(scores) <- NULL
  complete <- !is.na(scores[, 1L])
  if (!any(complete)) abort("There are no complete rows to plot.")
  list(scores = scores[complete, , drop = FALSE], group = group[complete])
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
