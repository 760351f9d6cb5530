#' Scores, groups and probabilities of rows
#'
#' `predict()` gives the scores that show the groups, or each row's group, or
#' its probabilities. `coef()` gives the weights \eqn{W} of the scores
#' \eqn{W'(x - m)}, and `fitted()` the means of each row's group.
#'
#' There are \eqn{k - 1} scores, and at least two if the data have that rank.
#' They are uncorrelated with unit variance in the rows that were searched, have
#' positive skewness, and the best at separating the groups comes first.
#'
#' For groups that are plain ellipses the scores span Fisher's discriminant
#' subspace, regularised. The first two are the plane in which the fewest rows
#' would be taken for another group's. If the groups have structure inside them,
#' that plane leans to show it too. With two groups the first score is always
#' the discriminant; with one, the scores are principal components of the
#' standardised variables.
#'
#' @param object A fit from [ngca_clusters()].
#' @inheritParams predict.ngca
#' @param type `"scores"`, `"cluster"` or `"probability"`.
#' @param ... Not used.
#' @return For `type = "cluster"`, an integer from 1 to \eqn{k} for each row.
#'   `nobs()` counts the rows that were fitted, and the rest are matrices.
#' @examples
#' fit <- ngca_clusters(iris[1:4], k = 3)
#' flowers <- iris[c(1, 71, 101), ]
#' predict(fit, flowers)
#' predict(fit, flowers, type = "cluster")
#' round(predict(fit, flowers, type = "probability"), 2)
#' coef(fit)
#' @export
predict.ngca_clusters <- function(object, newdata = NULL, type = "scores",
                                  ...) {
  check_no_dots(...)
  object <- current_fit(object)
  type <- check_choice(type, c("scores", "cluster", "probability"))
  if (type == "scores") {
    weights <- object$coefficients
    return(row_results(object, newdata, colnames(weights), function(table) {
      table_scores(table, object$center, weights)
    }))
  }
  if (is.null(newdata)) {
    return(if (type == "cluster") object$cluster else object$probabilities)
  }
  groups <- names(object$sizes)
  found <- row_results(object, newdata, c("label", groups), function(table) {
    assign_rows(object, table)
  })
  if (type == "cluster") {
    return(stats::setNames(as.integer(found[, 1L]), rownames(found)))
  }
  found[, -1L, drop = FALSE]
}

# Each row's label, and then its posteriors.
assign_rows <- function(fit, table) {
  space <- fit$space
  space$y <- space_rows(table, space)
  missing <- is.na(space$y[, 1L])
  space$y[missing, ] <- 0
  mixture <- fit_mixture(
    space, fit$mixture, fit$k, 0, 0, 0L,
    threads = default_threads(), posteriors = TRUE, df = fit$mixture$df
  )
  found <- cbind(mixture$labels, mixture$posteriors)
  found[missing, ] <- NA
  found
}

#' @rdname predict.ngca_clusters
#' @export
coef.ngca_clusters <- function(object, ...) {
  check_no_dots(...)
  current_fit(object)$coefficients
}

#' @rdname predict.ngca_clusters
#' @export
fitted.ngca_clusters <- function(object, newdata = NULL, ...) {
  check_no_dots(...)
  cluster <- stats::predict(object, newdata, "cluster")
  `rownames<-`(object$means[cluster, , drop = FALSE], names(cluster))
}

#' @rdname predict.ngca_clusters
#' @importFrom stats nobs
#' @export
nobs.ngca_clusters <- function(object, ...) object$n
