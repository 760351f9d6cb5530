# From whitened rows to a subspace, by any method.

method_control <- function(method, settings, threads, caller = ngca.default) {
  make_control <- estimators()[[method]]$control
  allowed <- names(formals(make_control))
  given <- names(settings)
  if (length(settings) > 0L && (is.null(given) || !all(nzchar(given)))) {
    abort("The settings of a method must be named.")
  }
  unknown <- given[!given %in% allowed]
  if (length(unknown) > 0L) {
    general <- setdiff(names(formals(caller)), c("x", "..."))
    abort(
      "Unknown ", plural(length(unknown), "argument"), " ",
      toString(paste0("`", unknown, "`")), ". Method \"", method, "\" allows ",
      toString(c(general, allowed)), "."
    )
  }
  control <- do.call(make_control, settings)
  control$threads <- check_count(threads)
  control
}

# What to fit: `d` (NULL to choose it), `method`, `control` and `start`, checked
# against the whitening.
check_task <- function(task, whitening, colourer = whitening$colourer) {
  r <- whitening$rank
  if (!is.null(task$d)) {
    task$d <- check_count(task$d, 0L, r, "d")
  }
  max_p <- estimators()[[task$method]]$max_p
  if (!is.null(max_p) && r > max_p) {
    abort(
      "Method \"", task$method, "\" takes at most ", max_p, " variables, and ",
      "the data have rank ", r, ". Use `rank = ", max_p, "`, or ",
      "method \"efficient\" or \"mipp\"."
    )
  }
  if (isTRUE(estimators()[[task$method]]$standardises)) {
    task$control$correlations <- correlations(list(colourer = colourer))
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

estimate_subspace <- function(y, task) {
  y <- without_repeats(y)
  chosen <- NULL
  if (is.null(task$d)) {
    chosen <- choose_dimension(y, task$control)
    task[c("d", "start")] <- list(chosen$d, chosen$start)
  }
  estimate <- if (task$d == 0L || task$d == ncol(y)) {
    list(
      basis = diag(1, ncol(y), task$d), converged = TRUE, iterations = 0L,
      details = list()
    )
  } else {
    estimators()[[task$method]]$fit(y, task$d, task$start, task$control)
  }
  evidence <- (if (is.null(chosen)) estimate$details else chosen)$evidence
  if (is.null(evidence)) {
    evidence <- basis_evidence(y, estimate$basis, task$control)
  }
  estimate$evidence <- evidence
  estimate
}

# Adds what new_fit() needs from the whitened rows `y`, numbered by `rows` (and
# by `shard`, if any).
with_rows <- function(estimate, held) {
  scores <- product(held$y, estimate$basis)
  c(estimate, list(
    scores = scores, turnable = ncol(scores), n_used = nrow(scores),
    extreme = list(scores = scores, rows = held$rows, shard = held$shard),
    sample = kept_sample(held$y, held$rows, held$shard)
  ))
}

# Fits rows that are only nearly white. The result is in their coordinates.
estimate_held <- function(held, task, whitening) {
  white <- whiten_again(held$y, task$control$threads, whitening$known)
  task <- check_task(task, white, white$colourer %*% whitening$colourer)
  estimate <- estimate_subspace(white$y, task)
  back <- white$whitener
  estimate$basis <- orthonormal_columns(back %*% estimate$basis)
  estimate$details <- mapped_details(estimate$details, back)
  with_rows(estimate, held)
}

# An estimate's details in coordinates where a direction g is `map %*% g`.
mapped_details <- function(details, map) {
  if (!is.null(details$acov)) {
    details$acov <- map %*% tcrossprod(details$acov, map)
  }
  if (!is.null(details$frame)) {
    details$frame <- map %*% details$frame
  }
  details
}

# Whitens the rows of `y` afresh and fits them as `fit` was fitted. `start` and
# the result are bases in the coordinates of `y`.
refit_rows <- function(fit, y, start = NULL) {
  y <- thin_rows(y, min(estimators()[[fit$method]]$max_rows, nrow(y)))
  white <- whiten_again(y, fit$control$threads, fit$known)
  task <- c(fit[c("d", "method", "control")], list(start = start))
  task <- check_task(task, white, white$colourer %*% fit$colourer)
  estimate <- estimate_subspace(white$y, task)
  orthonormal_columns(white$whitener %*% estimate$basis)
}
