# Every method of ngca(). An entry has a `label`, a `control` function that
# checks the settings, a `fit` function, and optionally `max_p` (the largest
# rank it accepts) and `max_rows` (past which it fits a subsample).
estimators <- function() {
  list(
    chf = list(
      label = "characteristic function", control = chf_control, fit = chf_fit
    )
  )
}
