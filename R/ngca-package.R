#' @details
#' The model is that some linear map splits the data into a non-Gaussian signal
#' \eqn{W^T x} in \eqn{d} dimensions and an independent Gaussian rest. The
#' package estimates the span of \eqn{W}. Begin with `vignette("ngca")`.
#'
#' * Fit: [ngca()], [ngca_dim()], [ngca_shards()].
#' * Use a fit: [coef.ngca()], [predict.ngca()], [plot.ngca()], [biplot.ngca()].
#' * Uncertainty: [summary.ngca()], [vcov.ngca()], [ngca_region()],
#'   [ngca_test()], [ngca_stability()].
#' * Compare: [ngca_compare()], [subspace_dist()], [ngca_sim()].
#' * From the thesis: [ngca_criterion()], [ngca_acov()], [pfc()].
#' * With other packages: [tidy.ngca()], [autoplot.ngca()], [step_ngca()].
#'
#' The option `ngca.threads` sets the default number of threads, which is 2.
#' Results do not depend on it.
#' @inherit ngca references
#' @aliases ngca-package NULL
#' @useDynLib ngca, .registration = TRUE, .fixes = "C_"
"_PACKAGE"
