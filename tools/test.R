# Installs ngca and, if it is missing, testthat; then runs the tests:
#
#   Rscript tools/test.R [filter]
#
# Tests of optional packages are skipped, and listed, where those are absent.
source("tools/install.R")

if (!requireNamespace("testthat", quietly = TRUE)) {
  if ("@CRAN@" %in% getOption("repos")) {
    chooseCRANmirror(ind = 1L, local.only = TRUE)
  }
  # One of testthat's dependencies would otherwise need libuv's headers.
  Sys.setenv(USE_BUNDLED_LIBUV = "1")
  install.packages("testthat", Ncpus = 2L)
}

Sys.setenv(NOT_CRAN = "true")
filter <- commandArgs(trailingOnly = TRUE)
results <- as.data.frame(testthat::test_dir(
  "tests/testthat",
  filter = if (length(filter) > 0L) filter, reporter = "check",
  stop_on_failure = FALSE, package = "ngca", load_package = "installed"
))
failed <- sum(results$failed, results$error)
writeLines(sprintf(
  "%d passed, %d failed, %d skipped",
  sum(results$passed), failed, sum(results$skipped)
))
quit(status = as.integer(failed > 0L))
