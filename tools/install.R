# Installs ngca from this checkout: Rscript tools/install.R

# A new account has no library that it may write to.
if (file.access(.libPaths()[[1L]], 2L) != 0L) {
  personal <- strsplit(Sys.getenv("R_LIBS_USER"), .Platform$path.sep)[[1L]][1L]
  dir.create(personal, recursive = TRUE, showWarnings = FALSE)
  .libPaths(c(personal, .libPaths()))
}

library_flag <- paste0("--library=", shQuote(.libPaths()[[1L]]))
if (tools::Rcmd(c("INSTALL", library_flag, ".")) != 0L) {
  stop("ngca did not install.", call. = FALSE)
}
