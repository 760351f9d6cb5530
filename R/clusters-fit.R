# From a table of complete rows to a fit, without the record of the call.

fit_clusters <- function(table, counts, threads, mend = TRUE) {
  check_not_empty(table, length(table$columns))
  check_group_size(table)
  space <- group_space(table, max(counts, 1L), threads, mend)
  if (mend) report_space(space, table$names)
  most <- most_count(space, counts)
  search <- new_group_search(space, most, threads)
  best <- choose_groups(search, counts, most)
  mixture <- fit_all_rows(table, best, finish_groups(best, best$k), threads)
  if (!has_all_groups(mixture)) {
    if (mend) {
      # A group held nothing but rows that were mended.
      return(fit_clusters(table, counts, threads, mend = FALSE))
    }
    abort(
      "The rows are too alike to tell ", best$k, " groups apart.",
      class = "ngca_too_many_groups"
    )
  }
  if (!mixture$converged && mixture$iterations == most_em_steps) {
    warn(
      "EM did not converge in ", most_em_steps, " iterations.",
      class = "ngca_not_converged"
    )
  }
  axes <- group_axes(search, best, mixture)
  fit <- new_clusters(table, best, mixture, axes, threads)
  fit$k_chosen <- length(counts) != 1L
  fit
}

# The fit of `k` groups to some `rows` of a table, which may repeat. It is for
# checks of stability: `cluster` follows `rows`, and predict() takes new data.
refit_clusters <- function(table, rows, k, threads = default_threads()) {
  suppressMessages(fit_clusters(table_rows(table, rows), k, threads))
}

check_group_size <- function(table) {
  p <- length(table$columns)
  if (min(table$n, p) > most_dense_variables) {
    abort(
      "Either the rows or the variables must number at most ",
      most_dense_variables, "; there are ", table$n, " and ", p, ".",
      class = "ngca_too_wide"
    )
  }
}

report_space <- function(space, names) {
  varying <- which(is.finite(space$scale))
  # With few rows, a low rank says nothing about the columns.
  rank <- if (space$rank < nrow(space$y) - 1L) space$rank else length(varying)
  axes <- list(sd = space$scale, varying = varying, values = numeric(rank))
  report_rank(axes, names)
}

# Steps over all the rows start within sampling error of their end.
most_tall_steps <- 10L

# Adds every row's label and posteriors, after further steps if only a sample of
# the rows was searched.
fit_all_rows <- function(table, candidate, mixture, threads) {
  space <- candidate$space
  space$y <- space_rows(table, space, threads)
  ridge <- candidate$ridge * most_searched_rows / table$n
  run <- function(steps, pooling) {
    fit_mixture(
      space, mixture, candidate$k, ridge, pooling, steps,
      threads = threads, posteriors = TRUE
    )
  }
  tall <- table$n > most_searched_rows && !is.na(mixture$pooling)
  all <- if (tall) run(most_tall_steps, mixture$pooling)
  if (!tall || !has_all_groups(all)) all <- run(0L, 0)
  ending <- c("converged", "iterations")
  all[ending] <- mixture[ending]
  all
}

new_clusters <- function(table, candidate, mixture, axes, threads) {
  k <- candidate$k
  space <- candidate$space
  sizes <- tabulate(mixture$labels, k)
  turn <- order(-sizes, round(drop(crossprod(mixture$means, axes[, 1L])), 7L))
  groups <- as.character(seq_len(k))
  coefficients <- space$whitener %*% axes
  dimnames(coefficients) <- list(table$names, component_names(ncol(axes)))
  probabilities <- mixture$posteriors[, turn, drop = FALSE]
  colnames(probabilities) <- groups
  cluster <- match(mixture$labels, turn)
  fit <- list(
    k = k, cluster = cluster, probabilities = probabilities,
    sizes = stats::setNames(sizes[turn], groups), coefficients = coefficients,
    center = stats::setNames(space$center, table$names),
    scale = replace(space$scale, is.infinite(space$scale), 0),
    support = candidate$support, lone_rows = row_labels(table, space$lone),
    space = space[c("center", "whitener", "values", "noise")],
    mixture = list(
      shares = mixture$shares[turn], df = group_df,
      means = mixture$means[, turn, drop = FALSE],
      scatters = mixture$scatters[, , turn, drop = FALSE]
    ),
    converged = mixture$converged, n = table$n, n_omitted = table$n_omitted,
    format_version = fit_format
  )
  moments <- group_moments(table, cluster, space, threads)
  structure(c(fit, moments), class = "ngca_clusters")
}

# Each group's `means` and `deviations`, less the lone rows unless they are all
# that it has.
group_moments <- function(table, cluster, space, threads) {
  p <- length(table$columns)
  scale <- replace(space$scale, is.infinite(space$scale), 1)
  members <- split(seq_along(cluster), cluster)
  moments <- vapply(members, function(rows) {
    usual <- !rows %in% space$lone
    if (any(usual)) rows <- rows[usual]
    z <- map_rows(table_rows(table, rows), space$center, 1 / scale, threads)
    mean <- colMeans(z)
    variance <- pmax(colMeans(z * z) - mean^2, 0) /
      (1 - 1 / max(length(rows), 2L))
    c(space$center + scale * mean, scale * sqrt(variance))
  }, numeric(2L * p))
  lapply(list(means = 0L, deviations = p), function(before) {
    part <- t(moments[before + seq_len(p), , drop = FALSE])
    `dimnames<-`(part, list(names(members), table$names))
  })
}
