# Repeated refits, for the bootstrap and for simulated null laws.

# Lists `work(draw(), fit, y)` over `count` draws. Every draw is made here, in
# order, and refits use no random numbers, so any plan gives the same result.
run_replicates <- function(count, draw, work, fit, y) {
  fit[c("data", "sample", "call", "terms", "sampling", "design")] <- NULL
  parallel <- requireNamespace("future", quietly = TRUE)
  workers <- if (parallel) min(future::nbrOfWorkers(), count) else 1L
  batch <- ceiling(min(count / workers, 25, 2e6 / length(y)))
  advance <- if (requireNamespace("progressr", quietly = TRUE)) {
    progressr::progressor(count)
  }
  run_batch <- function(members) {
    job <- list(
      draws = lapply(members, function(i) draw()), work = work, fit = fit, y = y
    )
    if (!parallel) {
      return(work_through(job))
    }
    future::future(
      work_through(job),
      globals = list(work_through = work_through, job = job)
    )
  }
  run_round <- function(members) {
    batches <- lapply(unname(in_groups(members, batch)), run_batch)
    if (parallel) batches <- future::value(batches)
    if (!is.null(advance)) advance(amount = length(members))
    do.call(c, batches)
  }
  rounds <- unname(in_groups(seq_len(count), batch * workers))
  successes(do.call(c, lapply(rounds, run_round)))
}

in_groups <- function(x, size) split(x, ceiling(seq_along(x) / size))

work_through <- function(job) {
  lapply(job$draws, function(drawn) {
    tryCatch(job$work(drawn, job$fit, job$y), ngca_error = identity)
  })
}

# A resample can lose a rare value, and with it the rank that a fit needs.
successes <- function(results) {
  failed <- vapply(results, inherits, NA, "error")
  if (any(failed)) {
    report <- if (mean(failed) > 0.5) abort else warn
    report(
      sum(failed), " of ", length(results), " refits failed and cannot be ",
      "used. The first said: ", conditionMessage(results[failed][[1L]])
    )
  }
  results[!failed]
}
