# From whitened rows to a subspace, by any method.

method_control <- function(method, settings, threads) {
  make_control <- estimators()[[method]]$control
  allowed <- names(formals(make_control))
  given <- names(settings)
  if (length(settings) > 0L && (is.null(given) || !all(nzchar(given)))) {
    abort("Arguments after `method` must be named.")
  }
  unknown <- given[!given %in% allowed]
  if (length(unknown) > 0L) {
    general <- setdiff(names(formals(ngca.default)), c("x", "..."))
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
  estimate$evidence <-
    if (is.null(chosen)) estimate$details$evidence else chosen$evidence
  estimate
}

# Whitens the rows of `y` afresh and fits them as `fit` was fitted. `start` and
# the result are bases in the coordinates of `y`.
refit_rows <- function(fit, y, start = NULL) {
  r <- ncol(y)
  white <- suppressMessages(whiten_data(
    unname(y), if (fit$known) numeric(r), if (fit$known) diag(r),
    threads = fit$control$threads
  ))
  task <- c(fit[c("d", "method", "control")], list(start = start))
  task <- check_task(task, white, white$colourer %*% fit$colourer)
  estimate <- estimate_subspace(white$y, task)
  qr.Q(qr(white$whitener %*% estimate$basis))
}
