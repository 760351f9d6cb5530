#' Choose the number of non-Gaussian components
#'
#' Adds one component at a time, and stops at the first that Gaussian noise
#' could have produced. [ngca()] does the same when `d` is not given.
#'
#' With `method = "evidence"`, the evidence for a direction \eqn{u} is a log
#' Bayes factor, in nats, for its being non-Gaussian or dependent on the
#' components before it, less \eqn{\frac{q - 1}{2} \log(1 + n I / q)} for having
#' been picked among \eqn{q} dimensions, where \eqn{I} is the Fisher information
#' that it has beyond a Gaussian's. A search always finds something in noise, so
#' the cutoff is what the same search passes in about 2 of 100 Gaussian
#' samples of the same size. It is read from a table, with no random numbers.
#' Dependence that a small tilt of the earlier components would explain is left
#' out, so their estimation error does not become a further component.
#'
#' `method = "cutoff"` is the rule of section 2.4.2 of Bean (2014): it counts
#' the eigenvalues of method `"mipp"` above the 95th percentile of the largest
#' one in simulated Gaussian samples. It is slower, follows [set.seed()], and is
#' calibrated only for whether there is any signal at all.
#'
#' Both allow for a series; see [ngca-design]. Real data are seldom exactly
#' Gaussian in any direction, so with many rows `d` may be large; the plot shows
#' which components matter most.
#'
#' @param x A matrix, data frame or formula, as in [ngca()]. For the methods, a
#'   result of `ngca_dim()`.
#' @param ... Arguments of [ngca()] such as `data` or `effort`, and for
#'   `"cutoff"` also `replicates` (100) and `level` (0.05).
#'   For `plot()`, graphical parameters.
#' @param method `"evidence"` or `"cutoff"`.
#' @return An object of class `"ngca_dim"`: a list of `d`, `method` and
#'   `evidence`, a data frame with the `evidence` and `cutoff` for each
#'   `component` that was looked at.
#' @inherit ngca references
#' @examples
#' set.seed(1)
#' choice <- ngca_dim(ngca_sim("ring", n = 500, p = 6)$x)
#' choice
#' plot(choice)
#' @export
ngca_dim <- function(x, ..., method = "evidence") {
  method <- check_choice(method, c("evidence", "cutoff"))
  if (any(c("d", "start") %in% ...names())) {
    abort("ngca_dim() chooses `d` itself, so it takes no `d` or `start`.")
  }
  chosen <- if (method == "evidence") ngca(x, ...) else cutoff_choice(x, ...)
  structure(
    list(d = chosen$d, method = method, evidence = chosen$evidence),
    class = "ngca_dim"
  )
}

cutoff_choice <- function(x, ..., replicates = 100, level = 0.05) {
  fit <- ngca(x, d = 0L, ...)
  if (!is.null(fit$sparse)) {
    abort("`method = \"cutoff\"` cannot be used with `sparse = TRUE`.")
  }
  refuse_design(fit$design, "`method = \"cutoff\"`", c("weights", "id"))
  y <- all_rows(fit)
  y <- y[spaced_positions(nrow(y), fit$design$spacing, ncol(y)), , drop = FALSE]
  y <- whiten_again(y, fit$control$threads)$y
  gaussian_cutoff_dimension(y, fit$control, replicates, level)
}

#' @rdname ngca_dim
#' @export
print.ngca_dim <- function(x, ...) {
  cat(if (x$d == 0L) {
    "No signal found: the data look Gaussian (d = 0).\n\n"
  } else {
    paste0("Chosen number of non-Gaussian components: d = ", x$d, "\n\n")
  })
  shown <- x$evidence
  shown[-1L] <- lapply(shown[-1L], round, 1L)
  shown$verdict <- ifelse(shown$component <= x$d, "signal", "noise")
  names(shown)[[2L]] <- evidence_name(x)
  print(shown, row.names = FALSE)
  invisible(x)
}

evidence_name <- function(choice) {
  if (choice$method == "cutoff") "eigenvalue" else "evidence (nats)"
}

#' @rdname ngca_dim
#' @export
plot.ngca_dim <- function(x, ...) {
  component <- x$evidence$component
  # Evidence spans decades and can be negative.
  height <- asinh(x$evidence$evidence)
  noise <- asinh(x$evidence$cutoff)
  limits <- range(height, noise, 0) + c(-0.5, 0.5)
  settings <- list(
    x = NA, xlim = range(component) + c(-0.5, 0.5), ylim = limits, xaxs = "i",
    yaxs = "i", axes = FALSE, xlab = "component", ylab = evidence_name(x),
    main = paste("d =", x$d)
  )
  do.call(graphics::plot, utils::modifyList(settings, list(...)))
  graphics::rect(
    component - 0.5, limits[[1L]], component + 0.5, noise,
    col = "grey88", border = NA
  )
  graphics::lines(component, height, col = "grey40")
  graphics::points(
    component, height,
    pch = 21L, cex = 1.4, bg = ifelse(component <= x$d, "#0072B2", "white")
  )
  graphics::text(
    0.5, limits[[1L]], " Gaussian noise",
    adj = c(0, -0.6), col = "grey30"
  )
  ticks <- c(-10, -3, 0, c(3, 10) %o% 10^(0:7))
  graphics::axis(1L, component)
  graphics::axis(2L, asinh(ticks), sprintf("%g", ticks), las = 1L)
  graphics::box()
  invisible(x)
}
