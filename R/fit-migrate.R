# Fits that an earlier release saved. Every function that is handed a fit passes
# it through current_fit() first. This file must not lean on today's layout of
# anything that format 1 stored.

#' Bring a saved fit up to date
#'
#' Gives a fit that an earlier version saved the fields of this one, such as
#' `$loadings`. Its axes and scores stay as they were.
#'
#' The package's own functions do this by themselves. It is needed only to read
#' a new field directly, or through [loadings()], which is not generic.
#'
#' @param fit A fit from [ngca()], of any version up to this one.
#' @return The fit, in this version's format. A current fit is unchanged.
#' @inherit ngca references
#' @examples
#' file <- tempfile()
#' saveRDS(ngca(iris[1:4], d = 2), file)
#' loadings(ngca_upgrade(readRDS(file)))
#' unlink(file)
#' @export
ngca_upgrade <- function(fit) {
  if (!inherits(fit, "ngca")) abort("`fit` must be a result of ngca().")
  current_fit(fit)
}

current_fit <- function(fit) {
  if (identical(fit$format_version, 1L)) {
    fit <- if (inherits(fit, "ngca")) from_format_1(fit) else fit
    fit$format_version <- 2L
  }
  if (!identical(fit$format_version, fit_format)) {
    abort("This fit was saved by a later version of ngca. Update the package.")
  }
  fit
}

from_format_1 <- function(fit) {
  details <- fit$details
  names(fit)[match(c("colourer", "known"), names(fit))] <-
    c("inverse_whitener", "moments_known")
  fit$frame <- if (is.null(details$frame)) fit$basis else details$frame
  fit[c("covariance", "score")] <- list(NULL)
  if (!is.null(details$acov)) {
    fit$covariance <- crossprod(fit$frame, details$acov %*% fit$frame) / fit$n
    fit$score <- score_from_format_1(details$score, fit$d)
  } else if (!is.null(details$moments)) {
    limit <- chf_factor(details$moments, fit$rank - fit$d, fit$moments_known)
    fit$covariance <- limit / details$rows
  }
  moved <- c("acov", "score", "frame", "model", "evidence", "moments", "rows")
  fit$details <- details[setdiff(names(details), moved)]
  if (!is.null(fit$score) && !is_certain(fit)) {
    fit$details <- score_details(fit$score, product(fit$sample, fit$frame))
  }
  fit$dependent <- dependent_from_format_1(fit)
  fit$size <- fit$n_distinct <- fit$n
  fit["axes_errors"] <- list(NULL)
  fit[c("serial", "design", "adjustment")] <- list(FALSE, NULL, NULL)
  fit$reduced <- !is.null(fit$sparse) || !is.null(fit$call$rank)
  fit$loadings <- mixing_matrix(fit, fit$basis)
  fit$total_sd <- total_sd_from_format_1(fit)
  fit
}

# With no axis turnable, the rotation only reorders them.
dependent_from_format_1 <- function(fit) {
  axes <- orient_scores(sample_scores(fit), t(fit$basis), 0L, 1L)
  group <- axes$group[max.col(abs(axes$rotation), "first")]
  stats::setNames(match(group, unique(group)), names(fit$negentropy))
}

# A reduced fit did not record the variance that it left out.
total_sd_from_format_1 <- function(fit) {
  if (!fit$reduced || fit$rank == length(fit$center)) {
    return(vector_length(fit$inverse_whitener))
  }
  table <- tryCatch(fitted_table(fit), ngca_error = function(e) NULL)
  if (is.null(table)) {
    return(NA_real_)
  }
  centred <- map_rows(table, fit$center, rep(1, length(fit$center)))
  norm(centred, "F") / sqrt(fit$n)
}

# Faint axes of tall fits came last, and had no score.
score_from_format_1 <- function(score, d) {
  linear <- matrix(0, d + 1L, d)
  if (!is.null(score)) {
    scored <- seq_len(ncol(score$linear))
    linear[c(scored, d + 1L), scored] <- score$linear
  }
  list(terms = lapply(score$terms, term_from_format_1), linear = linear)
}

# `parameters` were C's floats: the pieces in turn, then a radial term's map.
term_from_format_1 <- function(term) {
  k <- length(term$axes)
  mixture <- term$kind == "mixture"
  size <- if (mixture) 1L + k + k^2 else 4L
  in_pieces <- seq_len(size * term$pieces)
  pieces <- matrix(term$parameters[in_pieces], size)
  parts <- if (mixture) {
    list(
      log_weight = pieces[1L, ], mean = pieces[1L + seq_len(k), ],
      precision = pieces[-seq_len(k + 1L), ]
    )
  } else {
    list(
      shape = c("edge", "step", "tail", "wave")[pieces[1L, ] + 1],
      location = pieces[2L, ], rate = pieces[3L, ], weight = pieces[4L, ]
    )
  }
  if (term$kind == "radial") {
    parts$map <- matrix(term$parameters[-in_pieces], ncol = k)
  }
  c(term[c("kind", "axes", "weights")], parts)
}
