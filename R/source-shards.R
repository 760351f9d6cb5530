#' Fit data that lie in pieces
#'
#' Fits the default method of [ngca()] to rows that are split into shards, such
#' as files, which are never in memory together.
#'
#' Each pass calls `read()` once on every shard, on a worker of the current
#' [future::plan()] if one is set, and otherwise in this process. Workers need
#' ngca. They get `read` with its environment and the global objects that it
#' uses; if it gives them other rows than it gives here, it is refused.
#'
#' Only sums over rows and a bounded subsample come back. The first pass gives
#' the mean and covariance, the second a subsample to search, and each later one
#' a Newton step \eqn{B = -\mathrm{mean}(z h(v)') A^{-1}}{B = -mean(z h(v)')
#' A^-1} along the estimated score \eqn{h} of the signal \eqn{v}, where \eqn{z}
#' is the Gaussian part and \eqn{A} the mean slope of \eqn{h}. A clear signal
#' takes 4 to 6 passes in all; choosing `d` adds 3 or more.
#'
#' Shards may differ in size and be sorted in any way, but those of a series
#' must come in order. Their columns are matched by name, and empty shards are
#' skipped. A shard that cannot be read, that changes between passes or whose
#' worker dies stops the fit, with an error that names it.
#'
#' @inheritParams ngca
#' @param shards A vector or list with an element for each shard, such as file
#'   names. Each element is sent to a worker in every pass, so keep them small.
#' @param read A function of one element of `shards` that returns its rows as a
#'   numeric matrix or data frame, the same on every call.
#' @param weights,id,adjust The names of columns, or for `adjust` also a formula
#'   over them; see [ngca-design].
#' @param ... Settings of the method: `effort` and `max_iter`.
#' @param threads The most threads to use in each process.
#' @return A fit, as from [ngca()], that holds a subsample in place of the data.
#'   It prints, plots and has standard errors. `predict()`, `fitted()` and
#'   `residuals()` need `newdata`.
#' @inherit ngca references
#' @examples
#' sim <- ngca_sim("mixture", n = 3000, p = 5)
#' files <- replicate(3, tempfile(fileext = ".rds"))
#' for (i in 1:3) saveRDS(sim$x[(i - 1) * 1000 + 1:1000, ], files[i])
#'
#' fit <- ngca_shards(files, readRDS, d = 2)
#' fit
#' head(predict(fit, readRDS(files[1])))
#' unlink(files)
#' @export
# nolint start: object_name_linter. `na.action` is the name that R users know.
ngca_shards <- function(shards, read, d = NULL, ..., center = NULL, cov = NULL,
                        start = NULL, rank = NULL, weights = NULL, id = NULL,
                        serial = NULL, adjust = NULL,
                        na.action = getOption("na.action"), threads = 1L) {
  # nolint end
  control <- method_control(default_method, list(...), threads, ngca_shards)
  whitening <- list(center = center, cov = cov, rank = rank)
  task <- new_task(d, default_method, control, start, whitening)
  design <- new_design(weights, id, serial, adjust)
  source <- open_shards(shards, read, design, na.action, control$threads)
  fit <- warn_unconverged(fit_source(source, task))
  fit$shards <- length(shards)
  fit$call <- user_call(match.call(), "ngca_shards", keep_data = FALSE)
  fit
}

# The first pass: each shard's size, names and moments.
open_shards <- function(shards, read, design, na_action, threads) {
  if (length(shards) == 0L || is.data.frame(shards) || !is.null(dim(shards))) {
    abort("`shards` must be a vector or list, with an element for each shard.")
  }
  if (!is.function(read)) {
    abort("`read` must be a function of one shard.")
  }
  named <- vapply(list(design$weights, design$id), function(x) {
    is.null(x) || is_column_name(x)
  }, NA)
  if (!all(named) || is.data.frame(design$adjust)) {
    abort("For shards, `weights`, `id` and `adjust` must name columns.")
  }
  reader <- list(
    read = read, given = design, na_action = na_action, threads = threads,
    workers = worker_needs(read), started = proc.time()[["elapsed"]]
  )
  shards <- lapply(seq_along(shards), function(i) {
    list(value = shards[[i]], label = shard_label(shards, i))
  })
  parts <- over_shards(c(reader, list(shards = shards)), table_summary, threads)
  sizes <- vapply(parts, function(part) as.double(part$n), 0)
  if (sum(sizes) == 0) {
    abort("The shards have no complete rows, or their `weights` are all zero.")
  }
  source <- c(merge_shards(shards[sizes > 0], parts[sizes > 0]), reader)
  source[c("n_omitted", "may_repeat")] <-
    list(add_parts(parts, "n_omitted"), is.null(design$id))
  if (!is.null(source$workers)) check_workers(source)
  summaries <- lapply(parts[sizes > 0], `[[`, "design")
  source <- with_design(source, design, summaries, threads)
  if (!is.null(design$adjust)) {
    moments <- over_tables(source, shard_moments, threads)
    source$moments <- Reduce(merge_moments, moments)
  }
  source
}

shard_moments <- function(table, threads) {
  table_moments(scan_table(table, threads), threads)
}

shard_label <- function(shards, i) {
  name <- names(shards)[i]
  if (!isTRUE(nzchar(name)) && is.character(shards[[i]])) {
    name <- shards[[i]][1L]
  }
  paste0("shard ", i, if (isTRUE(nzchar(name))) paste0(" (", name, ")"))
}

table_summary <- function(table, threads) {
  if (length(table$columns) > most_principal_order) {
    abort("shards may have at most ", most_principal_order, " columns.")
  }
  list(
    n = table$n, moments = table_moments(table, threads), names = table$names,
    design = design_summary(table),
    n_omitted = table$n_omitted, fingerprint = fingerprint(table),
    pilot = if (table$n > 0L) pilot_rows(table)
  )
}

fingerprint <- function(table) {
  extras <- c(list(table$weights, table$units), unname(table$frame))
  extras <- lapply(Filter(length, extras), function(x) {
    if (is.numeric(x)) x else match(x, x)
  })
  list(
    table$n, table$names, column_checksums(table, 1L),
    lapply(extras, function(x) column_checksums(as_table(x), 1L))
  )
}

# Matches the columns to those of the first shard with names, and pools the
# moments.
merge_shards <- function(shards, parts) {
  named <- Filter(length, lapply(parts, `[[`, "names"))
  if (length(named) < length(parts) && length(unique(named)) > 1L) {
    abort(
      "Some shards have no column names, and the others differ in theirs or ",
      "in their order. Name the columns of all.",
      class = "ngca_shard_error"
    )
  }
  names <- if (length(named) > 0L) named[[1L]]
  p <- ncol(parts[[1L]]$pilot)
  moments <- list(n = 0L)
  n <- 0
  for (i in seq_along(parts)) {
    part <- parts[[i]]
    at <- shard_columns(part, names, p, shards[[i]]$label)
    shards[[i]][c("columns", "fingerprint", "rows_before")] <-
      list(at, part$fingerprint, n)
    n <- n + part$n
    moments <- merge_moments(moments, column_moments(part$moments, at))
  }
  if (n <= .Machine$integer.max) n <- as.integer(n)
  largest <- which.max(join_parts(parts, "n"))
  pilot <- parts[[largest]]$pilot[, shards[[largest]]$columns, drop = FALSE]
  c(new_source(n, names, p, shards = shards), list(
    moments = moments, pilot = pilot
  ))
}

shard_columns <- function(part, names, p, label) {
  count <- ncol(part$pilot)
  at <- naming_shard(
    label, match_variables(names, p, part$names, count, "read(shard)")
  )
  if (count > p) {
    abort(
      "The first shard lacks ",
      describe_columns(part$names, seq_len(count)[-at]), " of ", label, ".",
      class = "ngca_shard_error"
    )
  }
  at
}

# A file with only a header has columns of no telling type.
read_shard <- function(shard, job) {
  rows <- job$read(shard$value)
  if (length(dim(rows)) == 2L && nrow(rows) == 0L) {
    return(as_table(matrix(0, 0L, 0L)))
  }
  open_designed(rows, job$given, job$na_action, job$threads, "read(shard)")
}

# Reads one shard and runs a pass on it. This is all that a worker does.
visit_shard <- function(shard, job) {
  table <- read_shard(shard, job)
  if (!is.null(shard$columns)) {
    if (!identical(fingerprint(table), shard$fingerprint)) {
      abort("it changed between passes; `read` must always give the same rows.")
    }
    table <- table_columns(table, shard$columns)
    table[c("rows_before", "shard")] <- shard[c("rows_before", "label")]
  }
  for (change in job$changes) {
    table <- do.call(change[[1L]], c(list(quote(table)), change[-1L]))
  }
  do.call(job$pass, c(list(quote(table)), job$arguments))
}
