#' @export
print.ngca <- function(x, digits = 3L, ...) {
  x <- current_fit(x)
  paragraphs(fit_heading(x))
  shapes <- component_shapes(x)
  if (x$d > 0L) {
    table <- component_table(x, shapes)[c("kind", "negentropy", "variance")]
    # Most components of a real table are dependent, which says little.
    both <- paste0(table$kind, " (", shapes$alone, ")")
    kinds <- ifelse(table$kind == "dependent", both, table$kind)
    print_components(table, digits, 6L, kinds)
  }
  notes <- c(fit_notes(x), next_steps(x, shapes))
  if (length(notes) > 0L) paragraphs("", notes)
  invisible(x)
}

paragraphs <- function(...) writeLines(strwrap(c(...), exdent = 2L))

# A long table gives its `first` rows, and then all the components by kind.
print_components <- function(table, digits, first, kinds = table$kind) {
  long <- nrow(table) > first + 2L && !is.null(table$kind)
  cat("\n", if (long) paste("The first", first, "components") else "Components",
    " (negentropy is the distance from the Gaussian, in nats):\n",
    sep = ""
  )
  shown <- table
  shown$kind <- kinds
  if (long) shown <- utils::head(shown, first)
  print(format_components(shown, digits), quote = FALSE, right = TRUE)
  if (long) {
    members <- split(rownames(table), factor(table$kind, kind_names), TRUE)
    writeLines(c("", paste("All", nrow(table), "by kind:"), paste0(
      "  ", format(names(members)), " ", format(lengths(members)), "  ",
      vapply(members, list_some, "", 7L)
    )))
  }
}

# Adding 0 drops the sign of a negative zero.
fixed_digits <- function(values, places) {
  places <- max(places, 0L)
  formatC(round(values, places) + 0, digits = places, format = "f")
}

format_components <- function(table, digits) {
  cells <- lapply(names(table), function(name) {
    values <- table[[name]]
    switch(name,
      kind = format(values),
      negentropy = format(round(values, digits + 2L), digits = digits),
      variance = paste0(
        fixed_digits(100 * values, digits - 2L), ifelse(is.na(values), "", "%")
      ),
      evidence = fixed_digits(values, digits - 2L),
      fixed_digits(values, digits - 1L)
    )
  })
  kind <- names(table) == "kind"
  labels <- replace(names(table), kind, format(c("kind", table$kind))[[1L]])
  matrix(unlist(cells), nrow(table), dimnames = list(rownames(table), labels))
}

# Groups in a plane make dependent components, but so does a ring, whose valleys
# are shallower than this.
deep_valley <- 0.4

next_steps <- function(fit, shapes) {
  supported <- seq_len(supported_count(fit))
  kinds <- shapes$kind[supported]
  parted <- kinds == "dependent" & shapes$valley[supported] < deep_valley
  c(
    if (any(kinds == "clusters" | parted)) {
      "To find the groups, use ngca_clusters()."
    },
    if (any(kinds == "few rows")) "To list the odd rows, use ngca_outliers()."
  )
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
fit_notes <- function(fit, contest = find_rivals(fit)) {
  c(
    if (fit$n_omitted > 0L) {
      paste(counted(fit$n_omitted, "row"), "left out for missing values.")
    },
    describe_design(fit),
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
    describe_lone_rows(fit),
    describe_rivals(contest)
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
  if (length(notes) <= 4L) {
    return(notes)
  }
  c(notes[1:3], paste(
    "A few rows also make", list_some(names(lone)[-(1:3)], 8L),
    "(see `$lone_rows`)."
  ))
}
