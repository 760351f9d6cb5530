# ngca_outliers(): ranking on real tables, the level, classic cases and time.
#
#   Rscript inst/bench/outliers.R <folder> [parts]
#
# The parts are auc, thinned, level, populations, known and speed.
# <folder> has data/outliers/*.csv.gz, 29 tables of ADBench (Han, Hu, Huang,
# Jiang and Zhao, 2022; BSD 2-clause) with a column `outlier`, and
# bench/outlier-peers.csv, the AUC on each of scikit-learn's isolation forest
# and of the distance to the 20th neighbour. "speed" needs Python with
# scikit-learn, named by the variable PYTHON. The other data are from CRAN.
source("inst/bench/common.R")
options(ngca.threads = 1L)

arguments <- commandArgs(TRUE)
folder <- arguments[[1L]]
files <- sort(
  Sys.glob(file.path(folder, "data", "outliers", "*.csv.gz")),
  method = "radix"
)
names(files) <- sub(".csv.gz", "", basename(files), fixed = TRUE)

outliers <- function(...) suppressMessages(ngca_outliers(...))

auc <- function(score, outlier) {
  (mean(rank(score)[outlier]) - (sum(outlier) + 1) / 2) / sum(!outlier)
}

read_set <- function(file) {
  data <- utils::read.csv(file)
  list(x = data[names(data) != "outlier"], outlier = data$outlier == 1)
}

# A package that is not installed is read from its source.
cran_data <- function(package, name) {
  found <- new.env()
  if (nzchar(system.file(package = package))) {
    utils::data(list = name, package = package, envir = found)
  } else {
    archive <- utils::download.packages(package, tempdir(), quiet = TRUE)[, 2L]
    utils::untar(archive, exdir = tempdir())
    data <- file.path(tempdir(), package, "data")
    load(list.files(data, paste0("^", name, "[.]"), full.names = TRUE), found)
  }
  found[[name]]
}

judge <- function(set) {
  odd <- outliers(set$x)
  data.frame(
    n = nrow(set$x), p = ncol(set$x), outliers = sum(set$outlier),
    flagged = sum(odd$outlier), right = sum(odd$outlier & set$outlier),
    ngca = auc(odd$score, set$outlier)
  )
}

by_row <- function(items, f, ...) do.call(rbind, lapply(items, f, ...))

# Every third table was held back from the design. Only the neighbour shares and
# the second draw of references were chosen with them in view; without those,
# their mean was 0.766.
bench_auc <- function() {
  peers <- utils::read.csv(file.path(folder, "bench", "outlier-peers.csv"))
  results <- cbind(
    set = names(files), held_back = seq_along(files) %% 3L == 0L,
    by_row(lapply(files, read_set), judge),
    peers[match(names(files), peers$set), c("iforest", "knn20")]
  )
  save_results(results, "outliers-auc", timed = FALSE)
  scores <- results[c("ngca", "iforest", "knn20")]
  print(stats::aggregate(scores, results["held_back"], mean), digits = 3L)
  print(colMeans(scores), digits = 4L)
}

# Labelled tables on which nothing was chosen. Each class in turn, up to three,
# is thinned to 5% of the rows.
bench_thinned <- function() {
  sources <- list(
    c("MASS", "fgl", "type"), c("MASS", "Pima.te", "type"),
    c("MASS", "cats", "Sex"), c("mlbench", "Satellite", "classes"),
    c("kernlab", "musk", "Class"), c("rrcov", "fish", "Species"),
    c("rrcov", "hemophilia", "gr"), c("rrcov", "diabetes", "group"),
    c("rrcov", "salmon", "Origin"), c("sn", "wines", "wine"),
    c("boot", "urine", "r"), c("rpart", "kyphosis", "Kyphosis")
  )
  results <- by_row(sources, function(source) {
    data <- stats::na.omit(cran_data(source[[1L]], source[[2L]]))
    class <- factor(data[[source[[3L]]]])
    x <- Filter(is.numeric, data[names(data) != source[[3L]]])
    by_row(utils::head(levels(class), 3L), function(level) {
      set.seed(1)
      rest <- which(class != level)
      rest <- rest[sample.int(length(rest), min(length(rest), 2000L))]
      few <- which(class == level)
      size <- min(length(few), max(3, round(length(rest) / 19)))
      rows <- c(rest, few[sample.int(length(few), size)])
      set <- list(x = x[rows, ], outlier = class[rows] == level)
      z <- scale(Filter(stats::sd, set$x))
      knn20 <- apply(as.matrix(stats::dist(z)), 1L, function(d) sort(d)[21L])
      cbind(
        set = source[[2L]], class = level, judge(set),
        knn20 = auc(knn20, set$outlier),
        mahalanobis = auc(stats::hat(z), set$outlier)
      )
    })
  })
  save_results(results, "outliers-thinned", timed = FALSE)
  print(colMeans(results[c("ngca", "knn20", "mahalanobis")]), digits = 3L)
}

gaussian <- function(n, p) matrix(stats::rnorm(n * p), n)

bench_level <- function() {
  cells <- data.frame(
    n = c(50, 50, 50, 50, 200, 200, 200, 1000, 1000, 1e4, 1e5),
    p = c(1, 2, 10, 25, 2, 10, 50, 5, 30, 10, 5),
    runs = c(rep(2000, 6), 1000, 2000, 1000, 1000, 400)
  )
  set.seed(1)
  cells$any_flag <- mapply(function(n, p, runs) {
    mean(replicate(runs, any(outliers(gaussian(n, p))$outlier)))
  }, cells$n, cells$p, cells$runs)
  save_results(cells, "outliers-level", timed = FALSE)
}

# The share of rows flagged, in populations without outliers and with them.
bench_populations <- function() {
  n <- 1000L
  p <- 10L
  independent <- function(draw, ...) function() matrix(draw(n * p, ...), n)
  clusters <- function(shares) {
    cluster <- rep(seq_along(shares), n * shares)
    function() gaussian(n, p) + 8 * diag(p)[cluster, ]
  }
  group <- function(size, shift, sd) {
    function() {
      x <- gaussian(n, p)
      x[seq_len(size), ] <- sd * x[seq_len(size), ] + shift / sqrt(p)
      structure(x, planted = size)
    }
  }
  populations <- list(
    exponential = independent(stats::rexp),
    lognormal = independent(stats::rlnorm), t3 = independent(stats::rt, 3),
    counts = independent(stats::rpois, 0.5),
    "clusters 50/50" = clusters(c(0.5, 0.5)),
    "clusters 80/20" = clusters(c(0.8, 0.2)),
    "clusters 60/30/10" = clusters(c(0.6, 0.3, 0.1)),
    "ten clusters" = clusters(rep(0.1, 10L)),
    "1 row at 8" = group(1L, 8, 0), "20 tight at 6" = group(20L, 6, 0.1),
    "50 at 6" = group(50L, 6, 1), "100 at 8" = group(100L, 8, 1)
  )
  set.seed(1)
  results <- by_row(names(populations), function(name) {
    shares <- replicate(50L, {
      x <- populations[[name]]()
      planted <- seq_len(n) <= max(attr(x, "planted"), 0L)
      flagged <- outliers(x %*% gaussian(p, p))$outlier
      c(mean(flagged[!planted]), mean(flagged[planted]))
    })
    data.frame(
      population = name, false_mean = mean(shares[1L, ]),
      false_most = max(shares[1L, ]), found = mean(shares[2L, ])
    )
  })
  results$found[is.nan(results$found)] <- NA
  save_results(results, "outliers-populations", timed = FALSE)
}

bench_known <- function() {
  octane <- cran_data("rrcov", "octane")[-1L]
  cases <- list(
    hbk = list(cran_data("robustbase", "hbk")[1:3], 1:14),
    wood = list(cran_data("robustbase", "wood")[1:5], c(4, 6, 8, 19)),
    bushfire = list(cran_data("robustbase", "bushfire"), c(7:11, 31:38)),
    HTP = list(cran_data("ICSOutlier", "HTP"), c(581, 619))
  )
  for (rank in 2:10) {
    fit <- ngca(octane, rank = rank)
    cases[[paste("octane, rank", rank)]] <- list(fit, c(25, 26, 36:39))
  }
  results <- by_row(names(cases), function(name) {
    flagged <- which(outliers(cases[[name]][[1L]])$outlier)
    known <- cases[[name]][[2L]]
    data.frame(
      set = name, known = length(known), found = sum(known %in% flagged),
      others = sum(!flagged %in% known)
    )
  })
  save_results(results, "outliers-known", timed = FALSE)
}

forest_script <- "
import sys, time, numpy
from sklearn.ensemble import IsolationForest
x = numpy.loadtxt(sys.argv[1])
def once():
    start = time.process_time()
    IsolationForest().fit(x).score_samples(x)
    return time.process_time() - start
print(numpy.median([once() for run in range(5)]))
"

# CPU seconds on one thread, for the fit and the scores.
bench_speed <- function() {
  script <- tempfile()
  table <- tempfile()
  writeLines(forest_script, script)
  sets <- Filter(function(set) nrow(set$x) > 5000L, lapply(files, read_set))
  results <- by_row(names(sets), function(name) {
    x <- sets[[name]]$x
    utils::write.table(x, table, row.names = FALSE, col.names = FALSE)
    forest <- system2(
      Sys.getenv("PYTHON", "python3"), shQuote(c(script, table)),
      stdout = TRUE, env = "OMP_NUM_THREADS=1"
    )
    seconds <- replicate(5L, sum(system.time(
      for (run in 1:3) outliers(x)
    )[1:2]) / 3)
    data.frame(
      set = name, n = nrow(x), p = ncol(x), ngca = stats::median(seconds),
      iforest = as.double(forest)
    )
  })
  results$ratio <- results$iforest / results$ngca
  save_results(results, "outliers-speed")
}

parts <- list(
  auc = bench_auc, thinned = bench_thinned, level = bench_level,
  populations = bench_populations, known = bench_known, speed = bench_speed
)
for (part in if (length(arguments) > 1L) parts[arguments[-1L]] else parts) {
  part()
}
