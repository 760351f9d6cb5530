#' @export
print.ngca <- function(x, digits = 3L, ...) {
  x <- current_fit(x)
  writeLines(strwrap(fit_heading(x), exdent = 2L))
  if (x$d > 0L) {
    cat("\nDistance from the Gaussian (negentropy, in nats):\n")
    print(round(x$negentropy, digits + 2L), digits = digits)
  }
  notes <- fit_notes(x)
  if (length(notes) > 0L) {
    writeLines(c("", strwrap(notes, exdent = 2L)))
  }
  invisible(x)
}

fit_heading <- function(fit) {
  label <- estimator_of(fit)$label
  c(paste0("Non-Gaussian component analysis: ", label), describe_size(fit))
}

counted <- function(count, noun) {
  paste(format(count, big.mark = ",", scientific = FALSE), plural(count, noun))
}

describe_size <- function(fit) {
  p <- length(fit$center)
  paste0(
    counted(fit$d, "component"), if (fit$d_chosen) " (chosen from the data)",
    " in ", counted(p, "variable"),
    if (fit$rank < p && is.null(fit$sparse)) paste0(" (rank ", fit$rank, ")"),
    ", from ", counted(fit$n, "row"),
    if (!is.null(fit$shards)) paste(" in", counted(fit$shards, "shard"))
  )
}

# What a reader must know before trusting the fit, a sentence each.
fit_notes <- function(fit) {
  c(
    if (fit$n_omitted > 0L) {
      paste(counted(fit$n_omitted, "row"), "left out for missing values.")
    },
    if (fit$n_distinct < fit$n) {
      paste0(
        "Some rows are copies of others. They keep their weight, but only the ",
        counted(fit$n_distinct, "distinct row"), " count as evidence."
      )
    },
    if (fit$n_used < fit$n_distinct) {
      paste0(
        "This method fitted a subsample of ", counted(fit$n_used, "row"),
        "; the default method uses them all."
      )
    },
    if (!fit$converged) {
      steps <- counted(fit$iterations, "iteration")
      paste0("The fit did not converge in ", steps, ".")
    },
    describe_selection(fit),
    describe_support(fit),
    describe_lone_rows(fit)
  )
}

supported_count <- function(fit) {
  sum(utils::head(passes_cutoff(fit$evidence), fit$d))
}

describe_support <- function(fit) {
  if (fit$d == 0L) {
    return(if (fit$d_chosen) {
      "Found no signal: the data look like Gaussian noise."
    } else {
      "With d = 0 there is no signal part."
    })
  }
  supported <- supported_count(fit)
  if (supported == 0L) {
    "Found no signal: a search of Gaussian noise finds as much as this."
  } else if (supported < fit$d) {
    paste0(
      "The data support only ", supported, " of the ", fit$d, " components; ",
      "Gaussian noise could explain the rest."
    )
  } else if (all(fit$d_chosen, fit$d == fit$rank, fit$d > 1L, !fit$reduced)) {
    paste(
      "No direction is Gaussian, so nothing is dropped.",
      "Give a smaller `d` to keep the strongest."
    )
  }
}

describe_lone_rows <- function(fit) {
  lone <- utils::head(fit$lone_rows, supported_count(fit))
  lone <- lone[lengths(lone) > 0L]
  notes <- vapply(lone, function(rows) {
    paste(plural(length(rows), "row"), toString(rows))
  }, "")
  notes <- paste0(names(lone), " is mostly due to ", notes, ".",
    recycle0 = TRUE
  )
  if (length(notes) <= 5L) {
    return(notes)
  }
  c(notes[1:4], paste(
    "A few rows also make", toString(names(lone)[-(1:4)]), "(see `$lone_rows`)."
  ))
}
