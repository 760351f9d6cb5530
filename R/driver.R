# The one way through a fit: source, whitening, sample, estimate, axes, fit.
# Dense, tall, sharded, sparse and refitted work differ only in their source.

# What to fit. `whitening` lists the user's `center`, `cov` and `rank`.
new_task <- function(d, method, control, start = NULL, whitening = list(),
                     sparse = FALSE) {
  if (!is.null(d) && !(is_number(d) && d >= 0 && d == round(d))) {
    abort(
      "`d` must be a whole number from 0 to the rank of the data, or NULL to ",
      "choose it."
    )
  }
  list(
    d = d, method = method, control = control, start = start,
    estimator = estimators()[[method]], whitening = whitening,
    sparse = check_flag(sparse), d_chosen = is.null(d) && is.null(start)
  )
}

fit_source <- function(source, task) {
  threads <- task$control$threads
  selection <- if (task$sparse) select_sparse(source, task)
  if (task$sparse) {
    whitening <- selection$whitening
    task[c("d", "start")] <- selection[c("d", "start")]
  } else {
    given <- task$whitening
    whitening <- whiten_source(
      source, given$center, given$cov, given$rank, threads
    )
  }
  sample <- sample_source(source, whitening, task$estimator$held_rows, threads)
  # Any further sample takes this one's word on copies and on series.
  source$may_repeat <- FALSE
  if (!is.null(source$design)) {
    source$design$serial <- isTRUE(sample$design$serial)
  }
  if (needs_all_rows(sample, task)) {
    task$estimator$held_rows <- every_row
    sample <-
      sample_source(source, whitening, every_row, threads, sample$copies)
  }
  estimate <- estimate_unrounded(source, sample, task)
  sweep_held(sample)
  axes <- fit_axes(estimate, sample$whitening, source, threads)
  new_fit(estimate, axes, source, sample, selection, task)
}

# An estimate in the sample's coordinates, with the scores that fix its axes.
# It may be left rough if it `is_unwanted`.
estimate_source <- function(source, sample, task,
                            is_unwanted = function(...) FALSE) {
  task <- task_within(task, sample$whitening)
  by_passes <- task$estimator$fit_by_passes
  estimate <- if (sample$complete) {
    estimate_white(sample, task, is_unwanted)
  } else if (is.null(by_passes)) {
    estimate_subsample(sample, task)
  } else {
    by_passes(source, sample, task$d, task$start, task$control)
  }
  with_scores(estimate, sample, source$n)
}

# The `rotation` from the estimate's basis to the components, and their
# `negentropy`, `group` and `lone_rows`.
fit_axes <- function(estimate, whitening, source, threads) {
  loadings <- correlations(whitening$inverse_whitener)
  loadings <- crossprod(estimate$basis, loadings)
  axes <- orient_scores(estimate$scores, loadings, estimate$turnable, threads)
  c(axes, list(lone_rows = lone_rows(estimate, axes$rotation, source)))
}

# Checks the task against the data's rank, and whitens its start.
task_within <- function(task, whitening) {
  if (!is.null(task$d)) {
    task$d <- check_dimension(task$d, whitening$rank)
  }
  most <- task$estimator$max_p
  if (whitening$rank > most) {
    abort(
      "Method \"", task$method, "\" takes at most ", most, " variables, and ",
      "the data have rank ", whitening$rank, ". Use `rank = ", most, "`, or ",
      "method \"efficient\" or \"mipp\"."
    )
  }
  if (!is.null(task$start)) {
    task$start <- whiten_basis(task$start, whitening, "start")
    if (!is.null(task$d) && task$d != ncol(task$start)) {
      abort("`start` must have d = ", task$d, " columns.")
    }
    task$d <- ncol(task$start)
  }
  task
}

check_dimension <- function(d, rank) {
  if (d > rank) {
    abort(
      "`d` must be a whole number from 0 to ", rank, ".",
      class = "ngca_above_rank", data = list(rank = rank)
    )
  }
  as.integer(d)
}

# The estimate from the rows of `y`, in its coordinates, by the method of `fit`
# or by the default one. It has no evidence.
refit_rows <- function(fit, y, start = NULL, weights = NULL, default = FALSE) {
  threads <- fit$control$threads
  task <- if (default) {
    new_task(fit$d, default_method, default_control(threads), start)
  } else {
    new_task(fit$d, fit$method, fit$control, start)
  }
  task$variables <- fit$inverse_whitener
  source <- matrix_source(y, weights, threads)
  whitening <- whiten_white(source, fit$moments_known && !default, threads)
  sample <- sample_source(source, whitening, task$estimator$held_rows, threads)
  transport(estimate_source(source, sample, task), sample$whitening$whitener)
}
