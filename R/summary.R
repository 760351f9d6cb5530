#' Summarise a fit
#'
#' Gives each component's kind and strength, the coefficients with standard
#' errors, and a test of whether each variable plays a part in the signal.
#'
#' Negentropy is a component's Kullback-Leibler divergence from the Gaussian, in
#' nats: 0 for a Gaussian, 0.07 for a Laplace, 0.18 for a uniform and 0.42 for
#' an exponential variable.
#'
#' The test for variable \eqn{j} is of \eqn{W_j = 0}, for its row \eqn{W_j} of
#' the coefficients. It does not depend on the axes inside the subspace:
#' \eqn{W_j \, \mathrm{cov}(W_j)^{-1} W_j^T} is compared with chi-squared on
#' \eqn{d} degrees of freedom. The p-values are not adjusted for one another.
#' If the fit has rivals (see [ngca_region()]), each variable gets its weakest
#' result among the fit and them. The standard errors are the fit's alone.
#'
#' By default the covariance is the model's if the discarded part looks Gaussian
#' and independent of the signal, and the sandwich if not; no random numbers are
#' used. The standard errors include those of the axes, and the tests do not.
#' [vcov.ngca()] says what the errors mean and what they assume. Methods other
#' than `"efficient"` and `"chf"` have them only with `type = "bootstrap"`, and
#' sparse fits have none.
#'
#' @section The components:
#' `summary(fit)$components` has a row for each, with its `negentropy`,
#' `skewness` and `excess_kurtosis`, and:
#'
#' * `variance`, the share of the variables' total variance that their
#'   regression on the component explains. It depends on their units. It is `NA`
#'   for a sparse or reduced-rank fit that version 0.1.0 saved without its data.
#' * `evidence`, the log Bayes factor of its own law against the Gaussian: the
#'   negentropy times the effective number of rows. `fit$evidence` differs: it
#'   follows the order of the search, and allows for the search and for
#'   dependence.
#' * `kind`, the first of these that applies:
#'
#' | kind | the component | example |
#' | --- | --- | --- |
#' | `"few rows"` | is due to the rows in `fit$lone_rows` | a mistyped value |
#' | `"discrete"` | takes 40 values at most | a 0/1 variable, a count |
#' | `"dependent"` | depends on others; `fit$dependent` says which | a ring |
#' | `"clusters"` | has modes with a clear valley between them | two species |
#' | `"skewed"` | has one tail longer than the other | an income, a blink |
#' | `"heavy tails"` | has positive excess kurtosis | a t law, speech |
#' | `"light tails"` | is none of those | a uniform law, a sine wave |
#'
#' Printing a fit adds, after "dependent", the kind that the component's own law
#' would give it.
#'
#' With 2,000 rows, the kind was right for 99% of simulated sources from 69 laws
#' (`inst/bench/kinds.R`). Groups need to be about four standard deviations
#' apart, and more if one is small or rows are few. Dependence as weak as that
#' of a bivariate t law is often missed.
#'
#' The shapes and moments are those of the subsample of up to 4,000 rows that a
#' fit keeps, which seldom includes the lone rows of a much longer table. A
#' component that the data do not support still gets the nearest kind.
#'
#' @inheritParams vcov.ngca
#' @param type The kind of covariance, as in [vcov.ngca()].
#' @param x A summary.
#' @param digits The significant digits to print.
#' @param top The most variables to print, by the size of their statistics.
#' @param components The components whose coefficients are printed, by number or
#'   by name; by default all of up to six, or else the first four.
#' @return A list of class `summary.ngca`, with `components` (a data frame),
#'   `model` (the score model, or `NULL`), `coefficients`, and where they exist
#'   `std_errors`, `loading_errors` (those of `object$loadings`), `variables` (a
#'   data frame of `statistic`, `df` and `p_value`), `type`, and `rest_p`, the
#'   p-value of the quick checks of the discarded part.
#' @references
#' Bean, D. (2014). *Non-Gaussian Component Analysis*. PhD thesis, University
#' of California, Berkeley. Section 2.3.
#' @examples
#' x <- cbind(a = runif(500), b = rexp(500), c = rnorm(500), e = rnorm(500))
#' summary(ngca(x, d = 2))
#' @export
summary.ngca <- function(object, type = "auto", replicates = 200L, axes = TRUE,
                         ...) {
  check_no_dots(...)
  object <- current_fit(object)
  type <- check_choice(type, covariance_types)
  contest <- find_rivals(object)
  result <- list(
    heading = fit_heading(object), notes = fit_notes(object, contest),
    components = component_table(object),
    model = if (!is.null(object$score)) describe_score(object$score),
    coefficients = object$coefficients
  )
  axes <- check_flag(axes)
  lacking <- if (type == "auto") why_no_errors(object)
  if (is.null(lacking)) {
    errors <- subspace_errors(
      inference_fit(object), type, replicates, type == "bootstrap"
    )
    if (is.null(errors$factor)) lacking <- too_large_note
  }
  if (is.null(lacking)) {
    errors <- with_axes(errors, object, axes)
    result <- c(result, errors[c("type", "rest_p")], list(
      std_errors = standard_errors(object, errors),
      loading_errors = if (!is.null(errors$axes)) {
        loading_errors(object, errors)
      },
      variables = tests_with_rivals(object, errors, contest),
      axes_note = describe_axes(object, errors, axes)
    ))
  }
  result$errors_note <-
    if (is.null(lacking)) describe_errors(errors, object) else lacking
  if (is.null(lacking)) result$rivals_note <- describe_rival_tests(contest)
  structure(result, class = "summary.ngca")
}

too_large_note <- paste(
  "The rest does not look Gaussian and independent of the signal, and the fit",
  "is too large for this method's sandwich. For standard errors, use",
  "type = \"bootstrap\"."
)

why_no_errors <- function(fit) {
  if (!is.null(fit$sparse)) {
    paste("No standard errors.", selection_note)
  } else if (needs_bootstrap(fit) && !is_certain(fit)) {
    "For standard errors with this method, use type = \"bootstrap\"."
  }
}

needs_bootstrap <- function(fit) {
  if (is.null(fit$design)) !has_theory(fit) else is.null(fit$design$sums)
}

describe_errors <- function(errors, fit) {
  if (is_certain(fit)) {
    return(paste0(
      "Nothing is discarded", if (fit$reduced) " of the principal components",
      ", so the subspace is known without error."
    ))
  }
  source <- switch(errors$type,
    model = "Standard errors assume a Gaussian rest, independent of the signal",
    sandwich = "Sandwich standard errors, which do not assume a Gaussian rest",
    bootstrap = paste("Standard errors from", nrow(errors$tilts), "resamples")
  )
  if (is.na(errors$rest_p)) {
    return(paste0(source, "."))
  }
  paste0(
    source, "; quick checks of the rest give p ",
    if (errors$rest_p < 0.001) "< 0.001" else "= ",
    if (errors$rest_p >= 0.001) signif(errors$rest_p, 2L), "."
  )
}

# Chi-squared, unless the covariance has finite degrees of freedom.
hotelling_p <- function(statistic, d, df) {
  left <- max(df - d + 1, 1)
  shrink <- if (is.finite(df)) left / df else 1
  stats::pf(shrink * statistic / max(d, 1), max(d, 1), left, lower.tail = FALSE)
}

# With nothing discarded, or nothing kept, there is nothing to test.
variable_tests <- function(fit, errors) {
  statistic <- rep(NA_real_, length(fit$center))
  if (!is_certain(fit)) {
    blocks <- variable_covariances(errors, rest_loadings(fit))
    weights <- fit$coefficients / weight_units(fit)
    for (j in which(rowSums(fit$whitener != 0) > 0)) {
      precision <- positive_power(matrix(blocks[j, , ], fit$d), -1)
      statistic[[j]] <- sum(weights[j, ] * precision %*% weights[j, ])
    }
  }
  data.frame(
    statistic = statistic, df = fit$d,
    p_value = hotelling_p(statistic, fit$d, errors$df),
    row.names = make.unique(paste(variable_labels(fit)))
  )
}

#' @rdname summary.ngca
#' @export
print.summary.ngca <- function(x, digits = 3L, top = 20L, components = NULL,
                               ...) {
  top <- check_count(top)
  d <- ncol(x$coefficients)
  shown <- pick_components(components, x$coefficients, if (d > 6L) 4L else d)
  # A sparse fit has many rows of zeros, which say nothing.
  if (is.null(x$type)) top <- min(top, sum(rowSums(x$coefficients != 0) > 0))
  paragraphs(x$heading, x$notes)
  if (d > 0L) {
    columns <- order(names(x$components) != "kind")
    print_components(x$components[columns], digits, 10L)
    if (!is.null(x$model)) paragraphs(paste0("Score model: ", x$model, "."))
    cat("\nCoefficients", if (has_errors(x)) " (standard errors)", ":\n",
      sep = ""
    )
    print(coefficient_table(x, digits, top, shown), quote = FALSE, right = TRUE)
    more <- c(
      if (nrow(x$coefficients) > top) {
        counted(nrow(x$coefficients) - top, "more variable")
      },
      if (d > length(shown)) counted(d - length(shown), "more component")
    )
    paragraphs(
      if (length(more) > 0L) paste("... and", paste(more, collapse = " and ")),
      "", paste(c(x$errors_note, x$axes_note), collapse = " "), x$rivals_note
    )
  }
  invisible(x)
}

has_errors <- function(summary) any(summary$std_errors > 0, na.rm = TRUE)

coefficient_table <- function(x, digits, top, components) {
  shown <- function(values, digits) {
    formatC(values, digits = digits, format = "g", width = 1L)
  }
  table <- shown(x$coefficients, digits)
  if (is.null(rownames(table))) rownames(table) <- seq_len(nrow(table))
  size <- rowSums(x$coefficients[, components, drop = FALSE]^2)
  if (has_errors(x)) {
    table[] <- paste0(table, " (", shown(x$std_errors, 2L), ")")
  }
  table <- table[, components, drop = FALSE]
  if (!all(is.na(x$variables$statistic))) {
    size <- x$variables$statistic
    table <- cbind(table,
      Chisq = formatC(size, digits = 1L, format = "f"),
      "Pr(>Chisq)" = format.pval(x$variables$p_value, 2L, eps = 1e-3)
    )
  }
  table[sort(utils::head(order(-size), top)), , drop = FALSE]
}
