with_variables <- function(code, ...) {
  old <- Sys.getenv(names(c(...)), NA, names = TRUE)
  on.exit({
    Sys.unsetenv(names(old))
    if (!all(is.na(old))) do.call(Sys.setenv, as.list(old[!is.na(old)]))
  })
  Sys.setenv(...)
  code
}

# What the lines of `code` print in another R, with these environment variables.
in_new_session <- function(code, ...) {
  rscript <- file.path(R.home("bin"), "Rscript")
  script <- tempfile(fileext = ".R")
  on.exit(unlink(script))
  run <- function(code) {
    writeLines(code, script)
    suppressWarnings(system2(rscript, shQuote(script), TRUE, timeout = 60))
  }
  libraries <- paste(.libPaths(), collapse = .Platform$path.sep)
  testthat::skip_on_cran()
  testthat::skip_if_not(
    identical(tryCatch(run("cat(R.version$arch)"), error = c), R.version$arch),
    "no second R can be started"
  )
  with_variables(run(code), R_LIBS = libraries, R_TESTS = "", ...)
}
