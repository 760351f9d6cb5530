# Every method of ngca(). An entry has a `label`, a `control` function that
# checks the settings, a `fit` function, and optionally `max_p` (the largest
# rank it accepts) and `max_rows` (past which it fits a subsample).
# With `standardises`, control$correlations holds those of the whitened
# coordinates with the variables.
estimators <- function() {
  list(
    efficient = list(
      label = "efficient estimator", control = efficient_control,
      fit = efficient_fit
    ),
    chf = list(
      label = "characteristic function", control = chf_control, fit = chf_fit,
      max_rows = 1000000L
    ),
    cumulant = list(
      label = "joint low-rank cumulants",
      control = cumulant_control, fit = cumulant_fit, max_p = 60L,
      max_rows = 100000L
    ),
    hessian = list(
      label = "joint low-rank Hessians",
      control = hessian_control, fit = hessian_fit, max_p = 100L,
      max_rows = 100000L
    ),
    mipp = list(
      label = "multi-index projection pursuit",
      control = mipp_control, fit = mipp_fit,
      max_rows = 100000L
    ),
    imak = list(
      label = "radial kernels with an adapted metric",
      control = imak_control, fit = imak_fit, max_p = 300L,
      max_rows = 100000L
    ),
    sngca = list(
      label = "convex projection (SNGCA)",
      control = sngca_control, fit = sngca_fit, max_p = 100L,
      standardises = TRUE, max_rows = 100000L
    ),
    sdp = list(
      label = "semidefinite relaxation (SNGCA)",
      control = sdp_control, fit = sdp_fit, max_p = 50L, standardises = TRUE,
      max_rows = 100000L
    )
  )
}
