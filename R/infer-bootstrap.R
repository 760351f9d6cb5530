# The bootstrap, for any method. A row and its copies are drawn as one.

# A row for each replicate: vec(B) from the fit to the refit.
bootstrap_tilts <- function(fit, replicates) {
  y <- all_rows(fit)
  draw <- function() tabulate(sample.int(nrow(y), replace = TRUE), nrow(y))
  do.call(rbind, run_replicates(replicates, draw, resampled_tilt, fit, y))
}

resampled_tilt <- function(counts, fit, y) {
  weights <- counts * row_weights(attr(y, "weights"), nrow(y))
  drawn <- which(counts > 0L)
  refit <- refit_rows(fit, y[drawn, , drop = FALSE], fit$basis, weights[drawn])
  c(tilt_between(fit$basis, refit$basis))
}
