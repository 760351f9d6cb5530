#' @details
#' The model is that some linear map splits the data into a non-Gaussian signal
#' \eqn{W^T x} in \eqn{d} dimensions and an independent Gaussian rest. The
#' package estimates the span of \eqn{W}. Begin with `vignette("ngca")`.
#'
#' * Fit: [ngca()], [ngca_dim()], [ngca_shards()].
#' * Use a fit: [coef.ngca()], [predict.ngca()], [plot.ngca()], [biplot.ngca()].
#' * Groups and odd rows: [ngca_clusters()], [ngca_outliers()].
#' * Series, repeated measures, weights and covariates: [ngca-design].
#' * Uncertainty: [summary.ngca()], [vcov.ngca()], [ngca_region()],
#'   [ngca_test()], [ngca_gaussian_test()], [ngca_stability()].
#' * Compare: [ngca_compare()], [subspace_dist()], [ngca_sim()].
#' * From the thesis: [ngca_criterion()], [ngca_acov()], [pfc()].
#' * Fits saved by an earlier version: [ngca_upgrade()].
#' * With other packages: [tidy.ngca()], [autoplot.ngca()], [step_ngca()].
#'
#' @section Threads and processors:
#' The number of threads is the argument `threads`, else the option
#' `ngca.threads`, else the environment variable `OMP_NUM_THREADS`, else 2. A
#' forked process, as in `parallel::mclapply()`, uses one. Results do not depend
#' on the number.
#'
#' The package uses the widest vector instructions that it can: `"avx512"` (not
#' on Windows), `"avx2"` or `"portable"` on x86, and `"neon"` on Arm. Their
#' results differ by rounding. To force one, name it in the environment variable
#' `NGCA_KERNELS` before the package is loaded.
#' @inherit ngca references
#' @aliases ngca-package NULL
#' @useDynLib ngca, .registration = TRUE, .fixes = "C_"
"_PACKAGE"
