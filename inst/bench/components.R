# Fits in which nearly every direction is non-Gaussian: their time beside
# fastICA, and the quality of their axes.
#
#   Rscript inst/bench/components.R <folder> [parts]
#   sh inst/bench/both-blas components <folder> speed
#
# The parts are speed, threads, scaling, sparse, amari, eeg and best.
# <folder> has bench/groups.R and bench/recordings.R, which read tables from
# CRAN and define the measures, and data/ with EEGLAB's sample recording,
# Spectre's bone-marrow cytometry (MIT) and tables of ADBench (Han, Hu, Huang,
# Jiang and Zhao, 2022; BSD 2-clause). Needs fastICA, and for "amari" ProDenICA.
source("inst/bench/tall-common.R")
options(ngca.threads = 1L)

arguments <- commandArgs(TRUE)
folder <- arguments[[1L]]
shared <- new.env()
for (name in c("groups.R", "recordings.R")) {
  sys.source(file.path(folder, "bench", name), shared)
}

quiet_fit <- function(...) suppressMessages(ngca(...))

fast_ica <- function(x) fastICA::fastICA(x, ncol(x), method = "C")

geometric_mean <- function(x) exp(mean(log(x)))

by_rows <- function(...) do.call(rbind, Map(...))

# These were added after the design; shuttle and cardiotocography were profiled
# once since.
further_sets <- function() {
  names <- c("cardiotocography", "pageblocks", "pendigits", "shuttle")
  sapply(names, simplify = FALSE, function(name) {
    path <- file.path(folder, "data", "outliers", paste0(name, ".csv.gz"))
    table <- utils::read.csv(path)
    as.matrix(table[names(table) != "outlier"])
  })
}

# fastICA's time depends on its random start, so each round has its own.
speed <- function() {
  sets <- shared$many_component_sets(folder)
  further <- further_sets()
  set.seed(1)
  results <- by_rows(function(data, x) {
    seconds <- time_side_by_side(list(
      function() quiet_fit(x), function() fast_ica(x)
    ), rounds = 7L)
    data.frame(
      data, further = data %in% names(further), n = nrow(x), p = ncol(x),
      d = quiet_fit(x)$d, seconds = seconds[[1L]], fastica = seconds[[2L]],
      speedup = seconds[[2L]] / seconds[[1L]]
    )
  }, names(c(sets, further)), c(sets, further))
  save_results(results, "components-speed")
  print(tapply(results$speedup, results["further"], geometric_mean))
}

# Skewed, light-tailed, heavy-tailed and clustered sources, and Gaussian ones.
mixed_sources <- function(n, p, gaussian) {
  set.seed(p)
  sources <- vapply(seq_len(p), FUN.VALUE = numeric(n), function(j) {
    drop(scale(switch(if (j <= gaussian) 5L else j %% 4L + 1L,
      stats::rexp(n), stats::runif(n), stats::rt(n, 5),
      stats::rnorm(n) + 3 * (stats::runif(n) < 0.3), stats::rnorm(n)
    )))
  })
  mixing <- matrix(stats::rnorm(p * p), p)
  list(x = ngca:::product(sources, mixing), mixing = mixing)
}

threads <- function() {
  sets <- shared$many_component_sets(folder)
  sets <- c(sets[c("letters", "diamonds", "cytometry", "eeg")], list(
    simulated = mixed_sources(20000, 100L, 0L)$x
  ))
  save_results(name = "components-threads", by_rows(function(data, x) {
    seconds <- time_side_by_side(list(
      function() quiet_fit(x), function() quiet_fit(x, threads = 2L)
    ), rounds = 7L)
    data.frame(
      data, one = seconds[[1L]], two = seconds[[2L]],
      speedup = seconds[[1L]] / seconds[[2L]],
      same = identical(coef(quiet_fit(x)), coef(quiet_fit(x, threads = 2L)))
    )
  }, names(sets), sets))
}

# `worst` is the least correlation of a source with its component.
scaling <- function() {
  cells <- data.frame(
    n = c(2e4, 2e4, 2e4, 3e4, 3e4, 1e6, 1e6),
    p = c(30L, 100L, 100L, 300L, 300L, 64L, 64L),
    gaussian = c(0L, 0L, 5L, 0L, 5L, 0L, 4L)
  )
  save_results(name = "components-scaling", by_rows(function(n, p, gaussian) {
    case <- mixed_sources(n, p, gaussian)
    fit <- seconds <- NULL
    megabytes <- peak_megabytes(function() {
      seconds <<- system.time(fit <<- ngca(case$x))[["elapsed"]]
    })
    found <- abs(case$mixing %*% coef(fit))[seq_len(p) > gaussian, ]
    data.frame(
      n, p, gaussian, d = fit$d, seconds,
      nanoseconds_per_np2 = 1e9 * seconds / (n * p^2),
      data_megabytes = 8 * n * p / 2^20, extra_megabytes = megabytes,
      worst = min(apply(found, 1L, max))
    )
  }, cells$n, cells$p, cells$gaussian))
}

sparse <- function() {
  x <- shared$group_sets$wdbc()$x
  fit <- quiet_fit(x, sparse = TRUE)
  save_results(name = "components-sparse", data.frame(
    data = "wdbc", d = fit$d, variables = length(fit$sparse$variables),
    seconds = time_side_by_side(list(function() quiet_fit(x, sparse = TRUE)))
  ))
}

# Started at fastICA. It is NA where it stops with an error.
prodenica_error <- function(case) {
  x <- scale(case$x, scale = FALSE)
  start <- fast_ica(x)
  tryCatch(error = function(e) NA, suppressWarnings({
    fit <- ProDenICA::ProDenICA(
      x %*% start$K, ncol(x), W0 = start$W, Gfunc = ProDenICA::GPois
    )
    shared$amari(case$mixing %*% start$K %*% fit$W)
  }))
}

# Means over the seeds on which both ran. The constants were chosen on seeds
# 1001 to 1200.
amari <- function() {
  results <- by_rows(function(p, n, runs) {
    errors <- vapply(3000 + seq_len(runs), function(seed) {
      case <- shared$bach_jordan(p, n, seed)
      ours <- shared$amari(case$mixing %*% coef(ngca(case$x, p)))
      c(ours, prodenica_error(case))
    }, numeric(2))
    errors <- errors[, !is.na(errors[2L, ])]
    data.frame(
      p, n, runs = ncol(errors), error = mean(errors[1L, ]),
      prodenica = mean(errors[2L, ]),
      ratio = mean(errors[1L, ]) / mean(errors[2L, ]),
      median_ratio = stats::median(errors[1L, ] / errors[2L, ])
    )
  }, c(2L, 4L, 8L), c(1000, 1000, 2000), c(400, 200, 100))
  save_results(results, "components-amari", timed = FALSE)
  print(geometric_mean(results$ratio))
}

eeg <- function() {
  x <- shared$many_component_sets(folder)$eeg
  set.seed(1)
  peer <- fast_ica(x)
  save_results(name = "components-eeg", timed = FALSE, data.frame(
    method = c("ngca", "fastICA"), information_removed = c(
      shared$information_removed(x, coef(ngca(x))),
      shared$information_removed(x, peer$K %*% peer$W)
    )
  ))
}

# The default fit's best axis beside the fit with d = 1, and how often randu's
# planes come first when two Gaussian columns are mixed in.
best <- function() {
  save_results(name = "components-best", timed = FALSE, by_rows(
    function(data, read) {
      x <- read()$x
      fit <- quiet_fit(x)
      alone <- quiet_fit(x, 1L)$negentropy[[1L]]
      data.frame(
        data, p = ncol(x), d = fit$d, alone, share = max(fit$negentropy) / alone
      )
    }, names(shared$group_sets), shared$group_sets
  ))
  triples <- as.matrix(datasets::randu)
  set.seed(1)
  shown <- replicate(100, {
    x <- cbind(triples, matrix(stats::rnorm(800), 400))
    scores <- predict(ngca(x %*% matrix(stats::rnorm(25), 5)))
    abs(stats::cor(scores[, 1L], triples %*% c(9, -6, 1))) > 0.999
  })
  save_results(name = "components-randu", timed = FALSE, data.frame(
    trials = length(shown), planes_first = sum(shown)
  ))
}

parts <- list(
  speed = speed, threads = threads, scaling = scaling, sparse = sparse,
  amari = amari, eeg = eeg, best = best
)
for (part in if (length(arguments) > 1L) arguments[-1L] else names(parts)) {
  parts[[match.arg(part, names(parts))]]()
}
