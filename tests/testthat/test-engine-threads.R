test_that("the option comes first, then OMP_NUM_THREADS, then 2", {
  old <- options(ngca.threads = NULL)
  on.exit(options(old))
  under <- function(value) {
    with_variables(default_threads(), OMP_NUM_THREADS = value)
  }
  expect_identical(under("1"), 1L)
  expect_identical(under(" 6,2"), 6L)
  for (value in c("", " ", "0", "-3", "many", "1.5", "99999999999")) {
    expect_identical(under(value), 2L)
  }
  options(ngca.threads = 3)
  expect_identical(under("1"), 3L)
})

test_that("no second thread starts under OMP_NUM_THREADS = 1", {
  skip_if_not(dir.exists("/proc/self/task"))
  code <- c(
    "library(ngca)",
    "count <- function() length(dir('/proc/self/task'))",
    "before <- count()",
    "x <- matrix(rexp(8e4), 2000)",
    "fits <- list(ngca(x, 2), ngca_outliers(x), ngca_clusters(x, 2))",
    "cat(count() - before)"
  )
  expect_identical(in_new_session(code, OMP_NUM_THREADS = "1"), "0")
})

test_that("a first load in a forked child does not wait for lost threads", {
  skip_on_os("windows")
  # The parent starts OpenMP's threads, and then forgets the package.
  code <- c(
    "x <- matrix(rexp(8e4), 2000)",
    "fit <- function() stats::coef(ngca::ngca(x, 2, threads = 2))",
    "here <- fit()",
    "stopifnot(!ngca:::is_forked())",
    "unloadNamespace('ngca')",
    "library.dynam.unload('ngca', system.file(package = 'ngca'))",
    "job <- parallel::mcparallel(fit())",
    "there <- parallel::mccollect(job, wait = FALSE, timeout = 30)",
    "if (is.null(there)) tools::pskill(job$pid, tools::SIGKILL)",
    "cat(identical(there[[1]], here))"
  )
  # Holding OpenMP's library open stands for another package's use of it.
  keep <- c(
    "maps <- if (file.exists('/proc/self/maps')) readLines('/proc/self/maps')",
    "omp <- sub('.* ', '', grep('/libg?omp', maps, value = TRUE))",
    "if (length(omp) > 0) dyn.load(omp[[1]])"
  )
  expect_identical(in_new_session(append(code, keep, 3)), "TRUE")
})

test_that("Linux's flag for a forked process is read", {
  status <- tempfile()
  expect_false(is_forked(status))
  for (flags in c(4194304, 4194368)) {
    writeLines(paste("7 (a) b) R 1 1 1 0 -1", flags, "99 0"), status)
    expect_identical(is_forked(status), flags == 4194368)
  }
})
