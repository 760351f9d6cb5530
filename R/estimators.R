# The methods of ngca(). No other general code knows their names.

default_method <- "efficient"

# * `control` checks the settings.
# * `fit(y, d, start, control)` makes an estimate from white rows. Besides the
#   settings, `control` has the rows' `weights` (which only a `weighted` method
#   uses) and effective `size`, `moments_known`, and `variables`, the matrix
#   that takes the rows back to the user's variables.
# * `from_search(y, start, control)`: its start, given the search's. Without
#   this it starts by itself.
# * `held_rows(n, rank)`: how many rows it holds. `fit_by_passes` uses the rest.
# * `equations(fit, y)`, for the sandwich, come with a covariance, whose axes
#   `widening(fit)` corrects for small samples, and whose scale is known on
#   `scale_df(fit)` degrees of freedom. d (p - d) is at most `max_equations`.
new_estimator <- function(label, control, fit, max_p = Inf, weighted = FALSE,
                          from_search = NULL, held_rows = function(n, rank) 1e5,
                          fit_by_passes = NULL, equations = NULL,
                          max_equations = 0L, widening = function(fit) 1,
                          scale_df = function(fit) Inf) {
  stopifnot(is.character(label), is.function(control), is.function(fit))
  as.list(environment())
}

# A function, as the methods are defined in other files; it builds them once.
estimators <- local({
  built <- NULL
  function() {
    if (is.null(built)) built <<- build_estimators()
    built
  }
})

build_estimators <- function() {
  list(
    efficient = new_estimator(
      "efficient estimator", efficient_control, efficient_fit,
      weighted = TRUE, from_search = function(y, start, control) start,
      held_rows = efficient_held_rows, fit_by_passes = efficient_by_passes,
      equations = score_equations, max_equations = Inf,
      widening = score_widening, scale_df = score_df
    ),
    chf = new_estimator(
      "characteristic function", chf_control, chf_fit,
      from_search = chf_best_start, held_rows = function(n, rank) 1e6,
      equations = chf_equations, max_equations = 200L,
      widening = chf_widening, scale_df = chf_df
    ),
    cumulant = new_estimator(
      "joint low-rank cumulants", cumulant_control, cumulant_fit, 60L
    ),
    hessian = new_estimator(
      "joint low-rank Hessians", hessian_control, hessian_fit, 100L
    ),
    mipp = new_estimator(
      "multi-index projection pursuit", mipp_control, mipp_fit
    ),
    imak = new_estimator(
      "radial kernels with an adapted metric", imak_control, imak_fit, 300L
    ),
    sngca = new_estimator(
      "convex projection (SNGCA)", sngca_control, sngca_fit, 100L
    ),
    sdp = new_estimator(
      "semidefinite relaxation (SNGCA)", sdp_control, sdp_fit, 50L
    )
  )
}

estimator_of <- function(fit) estimators()[[fit$method]]

method_control <- function(method, settings, threads, caller = ngca.default) {
  method <- check_choice(method, names(estimators()))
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
  c(do.call(make_control, settings), threads = check_count(threads))
}

default_control <- function(threads, effort = NULL) {
  method_control(default_method, as.list(c(effort = effort)), threads)
}
