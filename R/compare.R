#' Compare estimators on one data set
#'
#' Fits several methods of [ngca()], and reports how long each took, how
#' non-Gaussian its components are, and how far apart the subspaces lie.
#'
#' Every method is scored on one scale: the sum of its components' negentropies
#' \eqn{H(\phi) - H(v_k)}, in nats, after the same rotation. Larger is better,
#' though a flexible method also finds more in noise. The angle between two fits
#' is the largest principal angle between their subspaces in whitened
#' coordinates, that is, the arc cosine of the smallest canonical correlation of
#' their scores. At 90 degrees, one has a component that the other lacks.
#'
#' @param x A numeric matrix or data frame, as in [ngca()]. For the methods, a
#'   comparison.
#' @param d The number of components. By default it is chosen once, from the
#'   data, as [ngca()] would.
#' @param methods The methods to fit. By default, all that accept this many
#'   variables; a message names any others.
#' @param settings A list, named by method, of lists of settings.
#' @param ... Arguments of [ngca()] for every fit, such as `na.action`. For
#'   `plot()`, arguments of [title()].
#' @param digits The number of significant digits to print.
#' @return An object of class `"ngca_comparison"`: a list of `fits`, a data
#'   frame `table` (`method`, `seconds`, `negentropy`, `converged`), and a
#'   matrix of `angles` in degrees.
#' @inherit ngca references
#' @examples
#' comparison <- ngca_compare(log(iris[1:4]), 1, c("cumulant", "mipp", "sngca"),
#'   settings = list(mipp = list(functions = 100))
#' )
#' comparison
#' plot(comparison)
#' @export
ngca_compare <- function(x, d = NULL, methods = NULL, settings = list(), ...) {
  check_comparison(methods, settings)
  call <- match.call()
  call[c("methods", "settings")] <- NULL
  # This settles d, and gives the messages about the data only once.
  pilot <- suppressWarnings(ngca(x, d = d, ...), classes = "ngca_not_converged")
  d <- pilot$d
  if (is.null(methods)) methods <- affordable_methods(pilot$rank)
  runs <- lapply(stats::setNames(nm = methods), function(method) {
    own <- c(list(method = method), settings[[method]])
    started <- Sys.time()
    # The dots stay unevaluated, as `subset` must.
    fit <- suppressMessages(eval(bquote(
      ngca(x, d = d, ..(own), ...),
      splice = TRUE
    )))
    fit$call <- user_call(call, "ngca", !is.null(fit[["data"]]))
    fit$call[c("d", names(own))] <- c(list(d), own)
    list(fit = fit, seconds = as.double(Sys.time() - started, units = "secs"))
  })
  fits <- lapply(runs, `[[`, "fit")
  table <- data.frame(
    method = methods, seconds = vapply(runs, `[[`, 0, "seconds"),
    negentropy = vapply(fits, function(fit) sum(fit$negentropy), 0),
    converged = vapply(fits, `[[`, NA, "converged"), row.names = NULL
  )
  structure(
    list(fits = fits, table = table, angles = largest_angles(fits)),
    class = "ngca_comparison"
  )
}

check_comparison <- function(methods, settings) {
  known <- names(estimators())
  if (is.null(methods)) methods <- known
  if (!is.character(methods) || length(methods) == 0L ||
        anyDuplicated(methods) > 0L) {
    abort("`methods` must be one or more distinct names of methods.")
  }
  for (method in methods) check_choice(method, known, "methods")
  check_settings(settings, methods)
}

check_settings <- function(settings, methods) {
  named <- sum(unique(names(settings)) %in% methods) == length(settings)
  if (!is.list(settings) || !named || !all(vapply(settings, is.list, NA))) {
    abort("`settings` must be a list of lists, named by the methods compared.")
  }
  for (method in names(settings)) method_control(method, settings[[method]], 1L)
}

affordable_methods <- function(rank) {
  refuse <- vapply(estimators(), function(entry) isTRUE(rank > entry$max_p), NA)
  if (any(refuse)) {
    inform(
      "Leaving out ", toString(dQuote(names(which(refuse)), FALSE)),
      ", for which ", rank, " variables are too many."
    )
  }
  names(which(!refuse))
}

largest_angles <- function(fits) {
  bases <- lapply(fits, whiten_basis, fits[[1L]])
  angles <- diag(0, length(fits))
  dimnames(angles) <- list(names(fits), names(fits))
  for (j in seq_along(bases)) {
    for (i in seq_len(j - 1L)) {
      radians <- max(0, principal_angles(bases[[i]], bases[[j]]))
      angles[i, j] <- angles[j, i] <- radians * 180 / pi
    }
  }
  angles
}

#' @rdname ngca_compare
#' @export
print.ngca_comparison <- function(x, digits = 3L, ...) {
  fit <- x$fits[[1L]]
  cat("NGCA methods on", fit$n, "rows, with d =", fit$d, "\n\n")
  print(x$table, digits = digits, row.names = FALSE)
  cat("\nLargest angle between the subspaces (degrees):\n")
  print(round(x$angles, 1L))
  invisible(x)
}

#' @rdname ngca_compare
#' @export
plot.ngca_comparison <- function(x, ...) {
  best_last <- order(x$table$negentropy)
  table <- x$table[best_last, ]
  old <- graphics::par(c("mfrow", "cex", "mex", "mar", "oma"))
  on.exit(graphics::par(old))
  graphics::layout(rbind(1:3), widths = c(1, 1, 1.7))
  graphics::par(cex = 0.85, mar = c(4.6, 0.5, 2, 0.5), oma = c(0, 4.5, 2, 0))
  method_dots(table$negentropy, table$converged, "Negentropy", "nats")
  method_axis(2L, table$method)
  seconds <- pmax(table$seconds, 1e-4)
  method_dots(seconds, table$converged, "Time", "seconds", "x")
  angle_grid(x$angles[best_last, rev(best_last), drop = FALSE])
  graphics::title(..., outer = TRUE)
  invisible(x)
}

method_axis <- function(side, labels) {
  graphics::axis(side, seq_along(labels), labels,
    tick = FALSE, las = 2L, mgp = c(3, 0.4, 0)
  )
}

panel_heading <- function(text) {
  graphics::mtext(text, line = 0.5, font = 2L, cex = graphics::par("cex"))
}

# An open dot marks a fit that did not converge.
method_dots <- function(values, converged, heading, unit, log = "") {
  rows <- seq_along(values)
  limits <- range(values) * c(0.6, 1.6)
  if (log == "") limits <- padded_range(c(0, values))
  graphics::plot.new()
  graphics::plot.window(limits, c(0.5, length(rows) + 0.5), log, yaxs = "i")
  graphics::abline(h = rows, col = "grey88")
  graphics::points(values, rows,
    pch = ifelse(converged, 16L, 1L), col = group_colours(1L), cex = 1.4
  )
  at <- graphics::axTicks(1L)
  graphics::axis(1L, at, format(at, scientific = FALSE, drop0trailing = TRUE))
  graphics::box(col = "grey40")
  graphics::title(xlab = unit, line = 2.4)
  panel_heading(heading)
}

angle_grid <- function(angles) {
  cells <- seq(0.5, nrow(angles) + 0.5)
  graphics::image(cells, cells, sqrt(t(angles) / 90),
    zlim = c(0, 1.001), col = grDevices::hcl.colors(64L, "Blues 3", rev = TRUE),
    axes = FALSE, ann = FALSE
  )
  apart <- outer(rownames(angles), colnames(angles), "!=")
  graphics::text(col(angles), row(angles), ifelse(apart, round(angles), ""),
    col = ifelse(angles > 30, "white", "black")
  )
  method_axis(1L, colnames(angles))
  graphics::box(col = "grey40")
  panel_heading("Largest angle (degrees)")
}
