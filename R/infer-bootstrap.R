# The row bootstrap, for any method.

# A row for each replicate: vec(B) from the fit to the refit.
bootstrap_tilts <- function(fit, replicates) {
  y <- all_rows(fit)
  n <- nrow(y)
  draw <- function() sample.int(n, replace = TRUE)
  do.call(rbind, run_replicates(replicates, draw, resampled_tilt, fit, y))
}

resampled_tilt <- function(rows, fit, y) {
  refit <- refit_rows(fit, y[rows, , drop = FALSE], fit$basis)
  c(tilt_between(fit$basis, refit))
}
