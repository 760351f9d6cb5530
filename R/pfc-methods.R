#' Methods for principal fitted components
#'
#' `coef()` gives the basis \eqn{W}, `predict()` the scores \eqn{(x - \bar x)W},
#' and `logLik()` the maximised log-likelihood of \eqn{x} given the response,
#' which serves [AIC()] and [BIC()]. `print()` shows the tests of dimension.
#' `plot()` draws a numeric response against each component, and otherwise the
#' standardised scores, coloured by class.
#'
#' @param object,x A fit from [pfc()].
#' @param newdata Rows to project, matched by name; by default the fitted ones.
#' @param components Which components to plot; by default the first six.
#' @param digits The number of significant digits to print.
#' @param ... For `plot()`, arguments of [title()].
#' @return `coef()` and `predict()` return matrices with \eqn{d} columns.
#'   `print()` and `plot()` return the fit, invisibly.
#' @inherit pfc references
#' @examples
#' fit <- pfc(Species ~ ., iris)
#' predict(fit, iris[c(1, 51, 101), ])
#' BIC(fit)
#' plot(fit)
#' @export
predict.pfc <- function(object, newdata = NULL, ...) {
  check_no_dots(...)
  basis <- object$coefficients
  row_results(object, newdata, colnames(basis), function(table) {
    table_scores(table, object$center, basis)
  })
}

#' @rdname predict.pfc
#' @export
coef.pfc <- function(object, ...) object$coefficients

#' @rdname predict.pfc
#' @export
logLik.pfc <- function(object, ...) {
  fitted <- object$tests[object$d + 1L, ]
  structure(
    fitted$log_lik,
    df = fitted$parameters, nobs = object$n, class = "logLik"
  )
}

#' @rdname predict.pfc
#' @export
nobs.pfc <- function(object, ...) object$n

#' @rdname predict.pfc
#' @export
print.pfc <- function(x, digits = 4L, ...) {
  writeLines(c(
    paste("Principal fitted components, with", x$error, "errors"),
    paste(x$n, "rows,", length(x$center), "variables, d =", x$d),
    if (!is.null(x$na.action)) paste0("(", stats::naprint(x$na.action), ")"),
    "", "Tests of each dimension against the largest:"
  ))
  shown <- x$tests[c("d", "log_lik", "bic", "statistic", "df")]
  shown$p_value <- format.pval(x$tests$p_value, 2L, na.form = "")
  print(shown, digits = digits, row.names = FALSE)
  invisible(x)
}

#' @rdname predict.pfc
#' @export
plot.pfc <- function(x, components = NULL, ...) {
  if (x$d == 0L) {
    abort("The fit has no components to plot. Give `d` to look at some.")
  }
  basis <- x$coefficients
  basis <- basis[, pick_components(components, basis, 6L), drop = FALSE]
  scores <- table_scores(fitted_table(x), x$center, basis)
  colnames(scores) <- colnames(basis)
  if (is.factor(x$response) || NCOL(x$response) > 1L) {
    scores <- sweep(scores, 2L, sqrt(colMeans(scores^2)), "/")
    plot_scores(scores, if (is.factor(x$response)) x$response, ...)
  } else {
    plot_response(scores, as.double(x$response), x$response_name, ...)
  }
  invisible(x)
}

plot_response <- function(scores, response, name, xlab = colnames(scores),
                          ylab = name, ...) {
  if (ncol(scores) > 1L) {
    old <- graphics::par(mfrow = rev(grDevices::n2mfrow(ncol(scores))))
    on.exit(graphics::par(old))
  }
  xlab <- rep_len(xlab, ncol(scores))
  for (k in seq_len(ncol(scores))) {
    graphics::plot.new()
    frame <- open_frame(padded_range(scores[, k]), padded_range(response))
    draw_points(scores[, k], response, point_groups(NULL, nrow(scores)), frame)
    graphics::lines(
      stats::lowess(scores[, k], response),
      col = group_colours(2L)[[2L]], lwd = 2
    )
    label_frame(frame, xlab[[k]], ylab, ...)
  }
}
