#' Fit data that lie in pieces
#'
#' Fits the default method of [ngca()] to rows that are split into shards, such
#' as files, which are never in memory together.
#'
#' Each pass calls `read()` once on every shard, on a worker of the current
#' [future::plan()] if the future package is installed, and otherwise in this
#' process. Workers need ngca. Only sums over rows and a bounded subsample come
#' back. The first pass gives the mean and covariance, the second a subsample to
#' search, and each later one a Newton step
#' \eqn{B = -\mathrm{mean}(z h(v)') A^{-1}}{B = -mean(z h(v)') A^-1} along the
#' estimated score \eqn{h} of the signal \eqn{v}, where \eqn{z} is the Gaussian
#' part and \eqn{A} the mean slope of \eqn{h}. A clear signal takes 4 to 6
#' passes in all; choosing `d` adds 3 or more.
#'
#' Shards may differ in size and be sorted in any way. Their columns are matched
#' by name. A shard that cannot be read, that changes between passes or whose
#' worker dies stops the fit, with an error that names it.
#'
#' @inheritParams ngca
#' @param shards A vector or list with an element for each shard, such as file
#'   names. Each element is sent to a worker in every pass, so keep them small.
#' @param read A function of one element of `shards` that returns its rows as a
#'   numeric matrix or data frame, the same on every call.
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
                        start = NULL, rank = NULL,
                        na.action = getOption("na.action"), threads = 1L) {
  # nolint end
  task <- new_task(d, "efficient", list(...), start, threads, ngca_shards)
  threads <- task$control$threads
  source <- open_shards(shards, read, na.action, threads)
  whitening <- whiten_source(source, center, cov, rank, threads)
  fit <- fit_source(source, whitening, task)
  fit$shards <- length(shards)
  fit$call <- match.call()
  fit
}

# The first pass: each shard's size, names and moments.
open_shards <- function(shards, read, na_action, threads) {
  if (length(shards) == 0L || is.data.frame(shards) || !is.null(dim(shards))) {
    abort("`shards` must be a vector or list, with an element for each shard.")
  }
  if (!is.function(read)) {
    abort("`read` must be a function of one shard.")
  }
  source <- list(
    read = read, na_action = na_action, threads = threads,
    started = proc.time()[["elapsed"]],
    shards = lapply(seq_along(shards), function(i) {
      list(value = shards[[i]], label = shard_label(shards, i))
    })
  )
  parts <- over_shards(source, table_summary, threads)
  sizes <- vapply(parts, function(part) as.double(part$moments$n), 0)
  if (sum(sizes) == 0) {
    abort("The shards have no complete rows.")
  }
  source$n_omitted <- add_parts(parts, "n_omitted")
  source$shards <- source$shards[sizes > 0]
  merge_shards(source, parts[sizes > 0], sizes[sizes > 0])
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
    moments = table_moments(table, threads), names = table$names,
    n_omitted = table$n_omitted, fingerprint = fingerprint(table),
    pilot = if (table$n > 0L) pilot_rows(table)
  )
}

fingerprint <- function(table) list(table$n, table$names, table$range)

# Matches every shard's columns to the first one's, and pools the moments.
merge_shards <- function(source, parts, sizes) {
  names <- parts[[1L]]$names
  p <- ncol(parts[[1L]]$pilot)
  moments <- list(n = 0L)
  for (i in seq_along(parts)) {
    part <- parts[[i]]
    at <- shard_columns(part, names, p, source$shards[[i]]$label)
    source$shards[[i]][c("columns", "fingerprint", "rows_before")] <-
      list(at, part$fingerprint, as.double(moments$n))
    moments <- merge_moments(moments, column_moments(part$moments, at))
    if (i == which.max(sizes)) {
      source$pilot <- part$pilot[, at, drop = FALSE]
    }
  }
  n <- moments$n
  if (n <= .Machine$integer.max) {
    n <- as.integer(n)
  }
  c(source, list(n = n, names = names, columns = seq_len(p), moments = moments))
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

naming_shard <- function(label, code) {
  tryCatch(code, error = function(e) {
    abort("Could not use ", label, ": ", conditionMessage(e),
      class = "ngca_shard_error"
    )
  })
}

# Reads one shard and runs a pass on it. This is all that a worker does.
visit_shard <- function(shard, read, job) {
  table <- as_table(read(shard$value), "read(shard)")
  table <- complete_table(table, job$na_action, job$threads)
  if (!is.null(shard$columns)) {
    if (!identical(fingerprint(table), shard$fingerprint)) {
      abort("it changed between passes; `read` must always give the same rows.")
    }
    table <- table_columns(table, shard$columns)
    table$rows_before <- shard$rows_before
    table$shard <- shard$label
  }
  if (!is.null(job$lattice)) {
    table <- dither(table, job$lattice, job$threads)
  }
  do.call(job$pass, c(list(quote(table)), job$arguments))
}

over_shards <- function(source, pass, ...) {
  job <- c(
    list(pass = pass, arguments = list(...), lattice = source$lattice),
    source[c("na_action", "threads")]
  )
  if (!requireNamespace("future", quietly = TRUE)) {
    return(lapply(source$shards, function(shard) {
      naming_shard(shard$label, visit_shard(shard, source$read, job))
    }))
  }
  shard_futures(source$shards, source$read, job)
}

shard_futures <- function(shards, read, job) {
  # What `read` refers to is looked up once, not for every shard.
  needs <- future::getGlobalsAndPackages(quote(read), envir = environment())
  futures <- list()
  # Starting one future may be when another's worker is found dead.
  blame <- function(e) {
    label <- attr(e, "future")$label
    naming_shard(if (is.null(label)) shard$label else label, stop(e))
  }
  for (shard in shards) {
    call <- as.call(list(visit_shard, shard, quote(read), job))
    futures[[length(futures) + 1L]] <- tryCatch(error = blame, future::future(
      call,
      substitute = FALSE, globals = as.list(needs$globals),
      packages = needs$packages, seed = NULL, label = shard$label
    ))
  }
  Map(function(shard, future) {
    naming_shard(shard$label, future::value(future))
  }, shards, futures)
}
