# How many threads a call may use.

default_threads <- function() {
  chosen <- getOption("ngca.threads")
  if (!is.null(chosen)) {
    return(check_count(chosen, name = "options(ngca.threads)"))
  }
  # A list gives the counts of nested levels. OpenMP ignores a malformed value.
  allowed <- Sys.getenv("OMP_NUM_THREADS")
  allowed <- if (nzchar(allowed)) strtoi(trimws(sub(",.*", "", allowed)), 10L)
  if (isTRUE(allowed >= 1L)) allowed else 2L
}

# GNU OpenMP hangs in a forked child if any code in the parent has used it.
# Linux flags every forked process; elsewhere, parallel knows its own children.
is_forked <- function(status = "/proc/self/stat") {
  is_child <- if (isNamespaceLoaded("parallel")) {
    asNamespace("parallel")$isChild
  }
  if (is.function(is_child) && is_child()) {
    return(TRUE)
  }
  if (file.access(status, 4L) != 0L) {
    return(FALSE)
  }
  # The flags are the seventh field after the name; see proc(5).
  line <- readLines(status, 1L, warn = FALSE)
  fields <- strsplit(sub(".*[)] ", "", line, useBytes = TRUE), " ")
  forked_without_exec <- 64
  flags <- suppressWarnings(as.double(unlist(fields)[7L]))
  isTRUE(flags %/% forked_without_exec %% 2 == 1)
}
