# The bootstrap, for any method. It draws units of sampling: rows with their
# copies, subjects, or blocks of a series.

# A row for each replicate: vec(B) from the fit to the refit.
bootstrap_tilts <- function(fit, replicates) {
  y <- all_rows(fit)
  tilts <- run_replicates(replicates, unit_draw(y), resampled_tilt, fit, y)
  do.call(rbind, tilts)
}

# A function that says how often a resample holds each row.
unit_draw <- function(y) {
  units <- attr(y, "units")
  units <- if (is.null(units)) seq_len(nrow(y)) else match(units, unique(units))
  count <- max(units)
  function() tabulate(sample.int(count, replace = TRUE), count)[units]
}

resampled_rows <- function(counts, y) {
  drawn <- which(counts > 0L)
  weights <- (counts * row_weights(attr(y, "weights"), nrow(y)))[drawn]
  covariates <- attr(y, "covariates")[drawn, , drop = FALSE]
  y <- less_covariates(y[drawn, , drop = FALSE], covariates, weights)
  list(y = y, weights = weights)
}

resampled_tilt <- function(counts, fit, y) {
  drawn <- resampled_rows(counts, y)
  refit <- refit_rows(fit, drawn$y, fit$basis, drawn$weights)
  c(tilt_between(fit$basis, refit$basis))
}

less_covariates <- function(y, covariates, weights = rep(1, nrow(y))) {
  if (is.null(covariates)) {
    return(y)
  }
  as.matrix(stats::lm.wfit(cbind(1, covariates), y, weights)$residuals)
}
