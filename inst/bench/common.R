# Helpers for the benchmark scripts, which run from the package's root folder
# against the installed package:
#
#   Rscript inst/bench/<name>.R            with R's own BLAS
#   sh inst/bench/both-blas <name>         with the reference BLAS and OpenBLAS
#
# A script starts with source("inst/bench/common.R").
library(ngca)

signal_names <- names(ngca:::named_signals)

# Data set number `run` of a cell, the same for every script.
seeded_case <- function(signal, n, p, run) {
  set.seed(1000 * run + p)
  ngca::ngca_sim(signal, n, p)
}

# The mean squared sine of the principal angles to the truth, in the latent
# coordinates, where the mixing plays no part. A missing dimension counts 1.
latent_error <- function(sim, estimate) {
  if (inherits(estimate, "ngca")) estimate <- coef(estimate)
  truth <- diag(1, ncol(sim$x), sim$d)
  angles <- ngca::subspace_dist(sim$mixing %*% estimate, truth)$angles
  (sum(sin(angles)^2) + sim$d - length(angles)) / sim$d
}

# Elapsed seconds for one call, repeating a quick one to beat the clock's grain.
seconds_per_call <- function(run, at_least = 0.05) {
  started <- Sys.time()
  calls <- 0L
  repeat {
    run()
    calls <- calls + 1L
    spent <- as.double(Sys.time() - started, units = "secs")
    if (spent >= at_least) {
      return(spent / calls)
    }
  }
}

# Median seconds for each of a named list of functions without arguments. They
# take turns, so that a change in the machine's load falls on all alike.
time_side_by_side <- function(runs, rounds = 5L, at_least = 0.05) {
  turns <- lapply(seq_len(rounds), function(round) {
    gc()
    vapply(runs, seconds_per_call, numeric(1), at_least)
  })
  apply(do.call(rbind, turns), 2L, stats::median)
}

blas_name <- function() {
  path <- extSoftVersion()[["BLAS"]]
  if (grepl("openblas", path, ignore.case = TRUE)) {
    "OpenBLAS"
  } else if (grepl("^libR?blas", basename(path))) {
    "reference"
  } else {
    basename(path)
  }
}

hardware_name <- function() {
  processor <- if (file.exists("/proc/cpuinfo")) {
    grep("^model name", readLines("/proc/cpuinfo"), value = TRUE)
  }
  paste0(
    sub(".*: ", "", c(processor, Sys.info()[["machine"]])[[1L]]), " (",
    parallel::detectCores(), " cores; ", ngca:::kernel_variants()[[1L]],
    "); R ", getRversion()
  )
}

# Prints a data frame and writes it to results/<name>.csv. Timed results gain
# the columns `blas` and `hardware`, and replace only their own BLAS's rows.
save_results <- function(results, name, timed = TRUE) {
  path <- file.path("inst", "bench", "results", paste0(name, ".csv"))
  measured <- vapply(results, is.double, logical(1))
  results[measured] <- lapply(results[measured], function(x) {
    ifelse(x == round(x), x, signif(x, 4L))
  })
  print(results, row.names = FALSE)
  if (timed) {
    results$blas <- blas_name()
    results$hardware <- hardware_name()
    old <- if (file.exists(path)) utils::read.csv(path, check.names = FALSE)
    if (identical(names(old), names(results))) {
      results <- rbind(old[old$blas != blas_name(), ], results)
    }
  }
  dir.create(dirname(path), showWarnings = FALSE)
  utils::write.csv(results, path, row.names = FALSE)
}
