# Passes over shards, in this process or on the workers of a future plan.

over_shards <- function(source, pass, ...) {
  job <- c(
    list(pass = pass, arguments = list(...), changes = source$changes),
    source[c("read", "given", "na_action", "threads")]
  )
  if (is.null(source$workers)) {
    return(lapply(source$shards, function(shard) {
      naming_shard(shard$label, visit_shard(shard, job))
    }))
  }
  futures <- list()
  # Starting one future may be when another's worker is found dead.
  blame <- function(e) {
    naming_shard(c(attr(e, "future")$label, shard$label)[[1L]], stop(e))
  }
  for (shard in source$shards) {
    futures[[length(futures) + 1L]] <- tryCatch(error = blame, future::future(
      as.call(list(visit_shard, shard, job)),
      substitute = FALSE, globals = source$workers$globals,
      packages = source$workers$packages, seed = NULL, label = shard$label
    ))
  }
  Map(function(shard, future) {
    naming_shard(shard$label, future::value(future))
  }, source$shards, futures)
}

naming_shard <- function(label, code) {
  tryCatch(code, error = function(e) {
    abort("Could not use ", label, ": ", conditionMessage(e),
      class = "ngca_shard_error"
    )
  })
}

# What the workers of the plan need to run `read`, or NULL if there are none. A
# function takes its own environment with it, but not the global one nor the
# attached packages. So only what it finds in those is listed, and each function
# keeps seeing its own variables.
worker_needs <- function(read) {
  planned <- isNamespaceLoaded("future") || nzchar(Sys.getenv("R_FUTURE_PLAN"))
  if (!planned || inherits(future::plan(), "sequential")) {
    return(NULL)
  }
  needs <- list2env(list(globals = list(), packages = NULL, visited = list()))
  add_needs(read, needs)
  mget(c("globals", "packages"), needs)
}

add_needs <- function(value, needs) {
  if (is.list(value)) lapply(unclass(value), add_needs, needs)
  own <- typeof(value) == "closure" && !isNamespace(environment(value))
  if (own && !any(vapply(needs$visited, identical, NA, value))) {
    needs$visited <- c(needs$visited, value)
    for (name in globals::findGlobals(value, environment(value))) {
      add_variable(name, home_of(name, environment(value)), needs)
    }
  }
}

add_variable <- function(name, home, needs) {
  place <- Filter(function(at) identical(as.environment(at), home), search())
  if (any(startsWith(place, "package:"))) {
    needs$packages <- union(needs$packages, substring(place, 9L))
  } else {
    found <- tryCatch(get(name, home), error = function(e) NULL)
    if (length(place) > 0L) needs$globals[name] <- list(found)
    add_needs(found, needs)
  }
}

home_of <- function(name, env) {
  while (!identical(env, emptyenv()) && !exists(name, env, inherits = FALSE)) {
    env <- parent.env(env)
  }
  env
}

# A reader can also depend on options, methods or open connections, which no
# reading of its code shows. If this process can read the shard, it must agree.
check_workers <- function(source) {
  shard <- source$shards[[1L]]
  here <- tryCatch(read_shard(shard, source), error = function(e) NULL)
  if (!is.null(here) && !identical(fingerprint(here), shard$fingerprint)) {
    abort(
      "`read` gives other rows on a worker than here, for ", shard$label,
      ". It depends on something that cannot be sent, such as an option. Set ",
      "that inside `read`, or use `future::plan(\"sequential\")`.",
      class = "ngca_shard_error"
    )
  }
}
