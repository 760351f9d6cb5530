utils::globalVariables(".data")

# nolint start: object_name_linter. The generic is ggplot2's.

#' Plots with ggplot2
#'
#' The components of a fit, the variables' ellipses of a confidence region, or
#' the evidence for each dimension, as [plot.ngca()], [plot.ngca_region()] and
#' [ngca_dim()] describe them. A fit with `d = 0` shows the checks of its rest.
#'
#' @param object A result of [ngca()], [ngca_region()] or [ngca_dim()].
#' @inheritParams plot.ngca
#' @param top The most variables to draw, longest arrows first.
#' @param axes Whether the ellipses include the errors of the axes.
#' @param ... Not used.
#' @return A ggplot object.
#' @inherit ngca references
#' @examplesIf requireNamespace("ggplot2", quietly = TRUE)
#' fit <- ngca(iris[1:4], d = 2)
#' ggplot2::autoplot(fit, group = iris$Species)
#' ggplot2::autoplot(fit, type = "loadings")
#' ggplot2::autoplot(ngca_region(fit))
#' ggplot2::autoplot(ngca_dim(iris[1:4]))
#' @exportS3Method ggplot2::autoplot
autoplot.ngca <- function(object, group = NULL, part = "signal",
                          components = NULL, newdata = NULL, type = NULL, ...) {
  check_no_dots(...)
  object <- current_fit(object)
  if (!shows_components(object, part, type, components)) {
    return(gg_checks(gaussian_checks(object)))
  }
  given <- given_names(group = group, newdata = newdata)
  plan <- plot_plan(object, type, components, newdata, given)
  at <- plan$components
  if (plan$type == "loadings") {
    return(gg_loadings(mapped_loadings(object, at), plan))
  }
  if (plan$type == "traces") {
    return(gg_traces(shown_series(object, at, newdata), plan))
  }
  shown <- shown_rows(object, at, newdata, group)
  groups <- point_groups(shown$group, nrow(shown$scores))
  if (plan$type == "density") {
    return(gg_gallery(shown$scores, groups, plan))
  }
  draw <- if (ncol(shown$scores) == 1L) gg_density else gg_pairs
  draw(shown$scores, groups) + gg_colours(groups)
}

#' @rdname autoplot.ngca
#' @exportS3Method ggplot2::autoplot
autoplot.ngca_region <- function(object, components = NULL, top = 12L,
                                 axes = TRUE, ...) {
  check_no_dots(...)
  shapes <- region_ellipses(object, components, top, axes)
  if (ncol(shapes$tips) == 1L) gg_intervals(shapes) else gg_ellipses(shapes)
}

#' @rdname autoplot.ngca
#' @exportS3Method ggplot2::autoplot
autoplot.ngca_dim <- function(object, ...) {
  check_no_dots(...)
  evidence <- object$evidence
  evidence$kept <- evidence$component <= object$d
  heights <- c("evidence", "cutoff")
  evidence[heights] <- asinh(evidence[heights])
  ticks <- c(-10, 0, 10^(0:7))
  ggplot2::ggplot(evidence, ggplot2::aes(.data$component, .data$evidence)) +
    ggplot2::geom_col(
      ggplot2::aes(fill = .data$kept),
      position = "identity", width = 0.6
    ) +
    ggplot2::geom_errorbar(
      ggplot2::aes(ymin = .data$cutoff, ymax = .data$cutoff, linetype = "Noise")
    ) +
    ggplot2::scale_x_continuous(breaks = evidence$component) +
    ggplot2::scale_y_continuous(breaks = asinh(ticks), labels = paste(ticks)) +
    ggplot2::scale_fill_manual(
      values = c("FALSE" = "grey70", "TRUE" = group_colours(1L)), guide = "none"
    ) +
    ggplot2::scale_linetype_manual(NULL, values = 2L) +
    ggplot2::labs(x = "component", y = evidence_name(object))
}

# nolint end

group_factor <- function(groups, index = groups$index) {
  labels <- if (is.null(groups$labels)) "all" else groups$labels
  structure(index, levels = labels, class = "factor")
}

gg_colours <- function(groups) {
  ggplot2::scale_colour_manual(
    NULL,
    values = groups$col, aesthetics = c("colour", "fill"),
    guide = if (is.null(groups$labels)) "none" else "legend"
  )
}

gg_kind_colours <- function() {
  ggplot2::scale_colour_manual(
    NULL,
    values = stats::setNames(kind_colours(kind_names), kind_names),
    aesthetics = c("colour", "fill"), guide = "none"
  )
}

gg_caption <- function(...) {
  sentences <- c(...)
  ggplot2::labs(
    caption = if (length(sentences) > 0L) paste(sentences, collapse = " ")
  )
}

# A layer for the far rows, if there are any, at their places `x` and `y`.
gg_far <- function(points, groups) {
  if (nrow(points) == 0L) {
    return(NULL)
  }
  if (is.null(groups$labels)) {
    return(ggplot2::geom_point(data = points, shape = 24L, fill = far_colour))
  }
  ggplot2::geom_point(
    ggplot2::aes(fill = .data$group), points,
    shape = 24L, size = 2.5, show.legend = FALSE
  )
}

# A view's densities as a table of `curves`, and the places of its `far` rows.
density_tables <- function(view, groups, ...) {
  densities <- view_densities(view, groups, ...)
  far <- which(view$side != 0L)
  list(
    curves = data.frame(
      x = densities$x, y = c(densities$y),
      group = group_factor(groups, c(col(densities$y)))
    ),
    far = unique(data.frame(
      x = view$at[far], y = numeric(length(far)),
      group = group_factor(groups)[far]
    ))
  )
}

gg_areas <- function(curves) {
  ggplot2::ggplot(curves, ggplot2::aes(.data$x, .data$y)) +
    ggplot2::geom_area(
      ggplot2::aes(colour = .data$group, fill = .data$group),
      position = "identity", stat = "identity", alpha = 0.25
    )
}

gg_density <- function(scores, groups) {
  views <- column_views(scores)
  tables <- density_tables(views[[1L]], groups)
  gg_areas(tables$curves) +
    ggplot2::geom_function(fun = stats::dnorm, n = 400L, linetype = 2L) +
    gg_far(tables$far, groups) + gg_caption(far_note(views)) +
    ggplot2::labs(x = colnames(scores), y = "Density")
}

gg_gallery <- function(scores, groups, plan) {
  titles <- kind_titles(colnames(scores), plan$kinds)
  tables <- lapply(column_views(scores), density_tables, groups, gallery_nodes)
  stacked <- function(part) {
    parts <- lapply(tables, `[[`, part)
    panel <- rep(seq_along(titles), vapply(parts, nrow, 0L))
    data.frame(
      do.call(rbind, unname(parts)),
      title = factor(titles, titles)[panel], kind = plan$kinds[panel]
    )
  }
  curves <- stacked("curves")
  far <- stacked("far")
  by_kind <- is.null(groups$labels)
  gaussian <- curves[as.integer(curves$group) == 1L, ]
  gaussian$y <- stats::dnorm(gaussian$x)
  if (by_kind) curves$group <- curves$kind
  gg_areas(curves) + ggplot2::geom_line(data = gaussian, linetype = 2L) +
    gg_far(far, groups) + ggplot2::facet_wrap(~title, scales = "free") +
    (if (by_kind) gg_kind_colours() else gg_colours(groups)) +
    ggplot2::scale_x_continuous(NULL, n.breaks = 4L) +
    ggplot2::scale_y_continuous(NULL, breaks = NULL) +
    gg_caption(plan$note, gallery_key(nrow(far) > 0L))
}

gg_loadings <- function(map, plan) {
  values <- map$values
  titles <- kind_titles(colnames(values), plan$kinds)
  terms <- make.unique(paste(rownames(values)))
  cells <- data.frame(
    component = factor(titles, titles)[col(values)],
    term = factor(terms, rev(terms))[row(values)],
    value = pmin(pmax(c(values), -1), 1)
  )
  ggplot2::ggplot(cells, ggplot2::aes(.data$component, .data$term)) +
    ggplot2::geom_tile(ggplot2::aes(fill = .data$value), colour = "white") +
    ggplot2::scale_fill_gradientn(
      loading_name,
      colours = loading_colours(), limits = c(-1, 1)
    ) +
    ggplot2::scale_x_discrete(NULL, guide = ggplot2::guide_axis(angle = 90)) +
    ggplot2::labs(y = NULL) + gg_caption(plan$note, map$note)
}

gg_traces <- function(series, plan) {
  traces <- lapply(stacked_traces(series), list2DF)
  k <- rep(seq_along(traces), vapply(traces, nrow, 0L))
  traces <- data.frame(do.call(rbind, traces), k, kind = plan$kinds[k])
  ggplot2::ggplot(traces, ggplot2::aes(.data$time, group = .data$k)) +
    ggplot2::geom_ribbon(ggplot2::aes(
      ymin = .data$low, ymax = .data$high, colour = .data$kind,
      fill = .data$kind
    ), linewidth = 0.2) +
    ggplot2::scale_y_continuous(
      NULL,
      breaks = -unique(k), minor_breaks = NULL, expand = c(0, 0.1),
      labels = kind_titles(colnames(series$scores), plan$kinds)
    ) +
    gg_kind_colours() + ggplot2::labs(x = series$name) + gg_caption(plan$note)
}

gg_pairs <- function(scores, groups) {
  names <- factor(colnames(scores), colnames(scores))
  pairs <- utils::combn(ncol(scores), 2L)
  views <- column_views(scores)
  joined <- function(side, part) {
    unlist(lapply(views[pairs[side, ]], `[[`, part), use.names = FALSE)
  }
  points <- data.frame(
    x = joined(1L, "at"), y = joined(2L, "at"),
    across = rep(names[pairs[1L, ]], each = nrow(scores)),
    down = rep(names[pairs[2L, ]], each = nrow(scores)),
    group = rep(group_factor(groups), ncol(pairs))
  )
  far <- joined(1L, "side") != 0L | joined(2L, "side") != 0L
  plot <- ggplot2::ggplot(points[!far, ], ggplot2::aes(.data$x, .data$y)) +
    gg_points(nrow(scores)) + gg_far(points[far, ], groups) +
    gg_caption(far_note(views))
  if (ncol(scores) == 2L) {
    return(plot + ggplot2::labs(x = levels(names)[1L], y = levels(names)[2L]))
  }
  plot + ggplot2::facet_grid(down ~ across, scales = "free") +
    ggplot2::labs(x = NULL, y = NULL)
}

gg_points <- function(n) {
  if (n <= most_symbols) {
    return(ggplot2::geom_point(
      ggplot2::aes(colour = .data$group),
      size = min(1.8, 9 * n^-0.3), alpha = 0.7, shape = 16L
    ))
  }
  list(
    ggplot2::geom_bin2d(
      ggplot2::aes(
        fill = .data$group, alpha = sqrt(ggplot2::after_stat(.data$count))
      ),
      bins = 150L
    ),
    ggplot2::scale_alpha(range = c(0.25, 1), guide = "none")
  )
}

gg_checks <- function(checks) {
  titles <- vapply(checks, function(check) {
    paste0(check$title, "\nx: ", check$xlab, "\ny: ", check$ylab)
  }, "")
  stacked <- function(part) {
    do.call(rbind, Map(
      function(check, title) cbind(check[[part]], title = title),
      checks, as.list(factor(titles, titles))
    ))
  }
  ggplot2::ggplot(stacked("band"), ggplot2::aes(.data$x)) +
    ggplot2::geom_ribbon(
      ggplot2::aes(ymin = .data$lower, ymax = .data$upper),
      fill = "grey80"
    ) +
    ggplot2::geom_line(ggplot2::aes(y = .data$centre), linetype = 2L) +
    ggplot2::geom_point(ggplot2::aes(y = .data$y), stacked("points")) +
    ggplot2::facet_wrap(~title, scales = "free") +
    ggplot2::labs(x = NULL, y = NULL)
}

gg_intervals <- function(shapes) {
  ends <- do.call(cbind, shapes$outlines)
  terms <- make.unique(rownames(shapes$tips))
  intervals <- data.frame(
    term = stats::reorder(terms, shapes$tips[, 1L]), x = c(shapes$tips),
    from = ends[1L, ], to = ends[2L, ]
  )
  ggplot2::ggplot(intervals, ggplot2::aes(.data$x, .data$term)) +
    ggplot2::geom_vline(xintercept = 0, linetype = 2L) +
    ggplot2::geom_pointrange(ggplot2::aes(xmin = .data$from, xmax = .data$to)) +
    gg_rivals(shapes, data.frame(x = c(shapes$rivals), term = terms)) +
    ggplot2::labs(x = coefficient_label(shapes$tips, 1L), y = NULL)
}

gg_rivals <- function(shapes, points) {
  if (!is.null(shapes$note)) {
    list(
      ggplot2::geom_point(data = points, shape = 1L),
      ggplot2::labs(caption = shapes$note)
    )
  }
}

gg_ellipses <- function(shapes) {
  located <- function(points, term) {
    data.frame(x = points[, 1L], y = points[, 2L], term, row.names = NULL)
  }
  terms <- make.unique(rownames(shapes$tips))
  tips <- located(shapes$tips, terms)
  ggplot2::ggplot(tips, ggplot2::aes(.data$x, .data$y, colour = .data$term)) +
    ggplot2::geom_polygon(
      ggplot2::aes(fill = .data$term),
      do.call(rbind, Map(located, shapes$outlines, terms)),
      alpha = 0.2
    ) +
    ggplot2::geom_segment(ggplot2::aes(xend = 0, yend = 0)) +
    ggplot2::geom_text(ggplot2::aes(label = .data$term), colour = "grey10") +
    gg_rivals(shapes, located(shapes$rivals, terms)) +
    gg_colours(list(col = group_colours(length(terms)))) +
    ggplot2::coord_equal() +
    ggplot2::labs(
      x = coefficient_label(shapes$tips, 1L),
      y = coefficient_label(shapes$tips, 2L)
    )
}
