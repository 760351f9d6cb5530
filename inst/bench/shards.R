# 20 million rows by 50, in 100 files (8 GB in the temporary folder), on two
# worker processes: the time and traffic of each pass, and each process's peak.
source("inst/bench/tall-common.R")
future::plan(future::multisession, workers = 2L)

shard_rows <- 2e5
p <- 50L
set.seed(1)
mixing <- matrix(stats::rnorm(p * p), p)
files <- file.path(tempdir(), paste0("shard-", 1:100))

write_shard <- function(i) {
  set.seed(i)
  signal <- ngca:::named_signals$mixture(shard_rows)
  latent <- c(signal, stats::rnorm(shard_rows * (p - 2L)))
  dim(latent) <- c(shard_rows, p)
  writeBin(as.vector(ngca:::product(latent, mixing)), files[[i]])
}

read_shard <- function(file) {
  x <- readBin(file, "double", shard_rows * p)
  dim(x) <- c(shard_rows, p)
  x
}

invisible(parallel::mclapply(seq_along(files), write_shard, mc.cores = 2L))

passes <- NULL
record_pass <- function(started, job, result) {
  passes <<- rbind(passes, data.frame(
    pass = NROW(passes) + 1L,
    seconds = as.double(Sys.time() - started, units = "secs"),
    kb_to_each_shard = length(serialize(job, NULL)) / 1e3,
    mb_back_in_all = length(serialize(result, NULL)) / 1e6
  ))
}
invisible(trace(
  "over_shards", quote(started <- Sys.time()),
  exit = quote(record_pass(started, job, returnValue())),
  where = asNamespace("ngca"), print = FALSE
))

seconds <- system.time(fit <- ngca_shards(files, read_shard, 2))[["elapsed"]]
workers <- lapply(1:2, function(i) future::future(resident_megabytes()))
error <- latent_error(list(x = mixing, mixing = mixing, d = 2L), fit)
unlink(files)

save_results(passes, "shards-passes")
save_results(data.frame(
  n = fit$n, p = p, shards = length(files), seconds = seconds,
  main_mb = resident_megabytes(),
  worker_mb = max(unlist(future::value(workers))),
  scaled_error = error * fit$n / (p - 2)
), "shards")
