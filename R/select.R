#' Signals on few variables
#'
#' `ngca(x, d, sparse = TRUE)` looks for components that are combinations of a
#' few variables. It chooses those variables, and how many, from the data, and
#' gives all others a coefficient of exactly zero. There may be more variables
#' than rows.
#'
#' @details
#' Components are found one at a time, in the residuals from those before.
#'
#' 1. Pairs of variables are screened by their third and fourth cumulants, and
#'    each variable is tried with the three most correlated with it.
#' 2. The best pairs grow, a variable at a time, by projection pursuit. The
#'    variables of earlier components are tried with one or two more as well.
#' 3. The default estimator is fitted to the best set \eqn{S}, and tests add and
#'    drop variables until neither is called for.
#' 4. With at most 100 variables, and five rows for each, dropping variables
#'    from a fit to all of them is tried too.
#' 5. `method` is fitted to the chosen variables, starting from their model.
#'
#' To add variable \eqn{j}, its residual from a regression on \eqn{S} is
#' regressed on the signal's estimated score \eqn{h(v)}. If \eqn{j} plays no
#' part, then
#' \deqn{R^2 \sim \mathrm{Beta}\{d / 2, (n - |S| - d - 1) / 2\}.}
#' Variables are dropped by Wald's test. Both tests have level \eqn{0.05 / p},
#' so a fit now and then has a needless variable, and a variable with a very
#' small weight may be left out. The tests take the other variables to be
#' Gaussian given \eqn{S}; where they are not, more of them are chosen.
#'
#' As in [ngca()], neither rounding nor repeated rows are taken for signal.
#'
#' The result does not depend on the variables' units or order. Unlike a dense
#' fit, it does depend on which combinations of them were recorded.
#'
#' @section Limits:
#' * A signal must show in some pair of variables, or in four that are each
#'   other's nearest. Skewed and heavy-tailed signals do so more readily than
#'   short-tailed ones; `effort` widens the search.
#' * All pairs are screened while \eqn{np^2 \le 10^{10}} times `effort`. Past
#'   that, one of each pair must be among the most non-Gaussian variables.
#' * The search copies at most 20,000 rows, or 2,000 of very wide data. The
#'   tests and the fit use all the rows, and copy the columns that they fit.
#' * The tests stop adding variables at 50, or \eqn{n / 5}. Without `d`, at most
#'   10 components are found. `print()` says if a limit was reached.
#' * `center`, `cov`, `start` and `rank` cannot be given.
#'
#' @section The fit:
#' `fit$sparse` has the positions of the chosen `variables`, the tests' overall
#' `level`, and `complete`, which is `FALSE` if a limit stopped the selection.
#' The fit's `rank` is the number of variables chosen, and its Gaussian part in
#' [coef.ngca()] lies among them. [predict.ngca()] reads only the chosen
#' variables, while `fitted()` gives the signal part of every one.
#'
#' @section Inference:
#' Standard errors, intervals and regions are refused, because the same rows
#' chose the variables, which makes them too narrow. Split the rows instead:
#' choose on one part, and fit those variables on the other, as below. That
#' inference is valid provided that no variable of the signal was missed.
#'
#' @inherit ngca references
#' @examples
#' set.seed(1)
#' x <- cbind(ngca_sim("exponential", 400, 4)$x, matrix(rnorm(400 * 500), 400))
#' colnames(x) <- paste0("v", 1:504)
#' ngca(x, 2, sparse = TRUE)
#'
#' # Choose on the first half, and infer on the second.
#' chosen <- ngca(x[1:200, ], 2, sparse = TRUE)$sparse$variables
#' confint(ngca(x[201:400, chosen], 2))
#' @name ngca-sparse
NULL

most_sparse_components <- 10L
fewest_sparse_rows <- 20L

# The selection stage: the `whitening` of the chosen variables, `d`, a `start`,
# the `evidence`, and the `record` that the fit keeps.
select_sparse <- function(table, task) {
  if (!is.null(unlist(task$whitening)) || !is.null(task$start)) {
    abort("`sparse = TRUE` takes no `center`, `cov`, `start` or `rank`.")
  }
  refuse_design(table$design, "`sparse = TRUE`", c("weights", "id"))
  check_sparse_size(table, task$d)
  control <- default_control(task$control$threads, task$control$effort)
  table <- standardise_table(table, control$threads)
  model <- select_variables(selection_table(table), task$d, control)
  variables <- sort(model$variables)
  start <- matrix(0, length(table$columns), ncol(model$scores))
  start[model$variables, ] <-
    model$fit$coefficients * table$scale[model$variables]
  # Even a fit with no components needs a variable to whiten.
  whitened <- if (length(variables)) variables else which.max(table$scale > 0)
  list(
    whitening = sparse_whitening(table, whitened), d = ncol(start),
    start = start, evidence = model$evidence, record = list(
      variables = stats::setNames(variables, table$names[variables]),
      level = selection_level, complete = model$complete
    )
  )
}

check_sparse_size <- function(table, d) {
  if (table$n < fewest_sparse_rows || length(table$columns) == 0L) {
    abort(
      "`sparse = TRUE` needs at least ", fewest_sparse_rows, " complete rows ",
      "and 1 column, not ", table$n, " and ", length(table$columns), "."
    )
  }
  if (!is.null(d)) {
    check_dimension(d, min(most_variables(table$n), length(table$columns)))
  }
}

describe_selection <- function(fit) {
  if (is.null(fit$sparse) || fit$d == 0L) {
    return(NULL)
  }
  c(
    paste0(
      "The components use only ",
      describe_columns(names(fit$center), fit$sparse$variables, 20L), "."
    ),
    if (!fit$sparse$complete) {
      "The selection stopped at its size limit; the signal may not be sparse."
    }
  )
}

# The whitening of the chosen variables, stated for all of them. Its inverse is
# each variable's regression on those.
sparse_whitening <- function(table, variables) {
  inner <- whiten_source(scan_table(table_columns(table, variables), 1L))
  whitener <- matrix(0, length(table$columns), inner$rank)
  whitener[variables, ] <- inner$whitener
  y <- map_rows(table_columns(table, variables), inner$center, inner$whitener)
  new_whitening(
    stats::setNames(table$center, table$names), whitener,
    t(cross_rows(table, table$center, y, table$threads)) / table$n,
    table$n,
    reduced = length(variables) < sum(table$scale > 0),
    total_sd = vector_length(1 / table$scale[table$scale > 0])
  )
}

# Growth from few variables can miss a signal that is spread over many, so where
# a dense fit is affordable, pruning it is tried too.
select_variables <- function(table, d, control) {
  grown <- grow_components(table, d, control)
  varying <- which(table$scale > 0)
  if (length(varying) > min(table$n / 5, 100) || isTRUE(d == 0)) {
    return(grown)
  }
  dense <- fit_variables(table, varying, control, d = d)
  if (is.null(d) && !dense$fit$d %in% seq_len(most_sparse_components)) {
    return(grown)
  }
  pruned <- add_and_drop(table, dense, control)
  to_beat <- if (ncol(grown$scores) > 0L) model_worth(grown, table, control)
  if (model_worth(pruned, table, control) <= sum(to_beat, 1)) {
    return(grown)
  }
  pruned$evidence <- dense$fit$evidence
  pruned
}

# Finds one component after another, until there are `d` or the next is noise.
grow_components <- function(table, d, control) {
  rows <- search_rows(table)
  x <- standard_rows(table, rows)
  model <- list(
    variables = integer(), scores = matrix(0, table$n, 0L), complete = TRUE
  )
  evidence <- NULL
  most <- min(most_sparse_components, most_variables(table$n))
  for (k in seq_len(if (is.null(d)) most else d)) {
    larger <- add_component(table, model, x, rows, control)
    if (is.null(larger)) break
    verdict <- component_evidence(table, larger, model, control)
    evidence <- rbind(evidence, verdict)
    if (is.null(d) && verdict$evidence < verdict$cutoff) break
    model <- larger
  }
  model$evidence <- evidence
  if (is.null(d)) {
    model$complete <- model$complete & ncol(model$scores) < most
  } else {
    # The components run out only at the data's rank.
    check_dimension(d, ncol(model$scores))
  }
  model
}

# A seed anywhere in the data competes with a widening of the chosen variables.
add_component <- function(table, model, x, rows, control) {
  scores <- model$scores[rows, , drop = FALSE]
  rest <- residual_columns(x, scores)
  if (length(rest$variables) == 0L) {
    return(NULL)
  }
  costs <- ifelse(rest$variables %in% model$variables, 1, log(ncol(x)))
  from_seed <- function(quick) {
    seed <- sparse_seed(rest$x, costs, control, quick)
    variables <- rest$variables[seed$variables]
    seeded <- standard_columns(table, variables) %*%
      (seed$weights * rest$scale[seed$variables])
    fit_variables(
      table, union(model$variables, variables), control,
      cbind(model$scores, seeded)
    )
  }
  if (ncol(scores) >= careful_components && is_plain(model, table, control)) {
    seeded <- from_seed(quick = TRUE)
    if (is_plain(seeded, table, control)) {
      return(add_and_drop(table, seeded, control))
    }
  }
  seeded <- from_seed(quick = FALSE)
  base <- (if (ncol(scores) > 0L) model else seeded)$variables
  wider <- best_widening(x, base, scores, control)
  rivals <- list(seeded)
  if (!is.null(wider)) {
    rivals[[2L]] <- fit_variables(table, wider, control, d = ncol(scores) + 1L)
  }
  rivals <- lapply(rivals, add_and_drop, table = table, control = control)
  rivals[[which.max(vapply(rivals, model_worth, 0, table, control))]]
}

# After this many components, a quick seed is taken without rivals as long as
# every margin is far beyond noise. A widening searches some twenty sets for all
# the components again.
careful_components <- 2L

is_plain <- function(model, table, control) {
  fit <- model$fit
  noise <- noise_cutoffs(fit$n, fit$rank, control)[[1L]]
  fit$n * min(fit$negentropy) > 3 * (noise - selection_log_p(table))
}

# Each component's evidence given those before, and the cutoff for a search of
# the model's variables. This is a search of its subspace, not a fresh one.
model_evidence <- function(model, control) {
  fit <- model$fit
  y <- whiten_again(sample_scores(fit), control$threads)$y
  joint <- search_subspace(y, fit$d, control)$evidence$evidence
  marginal <- unname(fit$n * fit$negentropy)
  evidence <- if (sum(joint) > sum(marginal)) joint else marginal
  evidence_table(evidence, fit$n, fit$rank, control)
}

model_worth <- function(model, table, control) {
  sum(model_evidence(model, control)$evidence) +
    length(model$variables) * selection_log_p(table)
}

# The weakest component's evidence. Its cutoff allows for the number of sets
# from which its new variables were chosen.
component_evidence <- function(table, model, before, control) {
  rows <- model_evidence(model, control)
  row <- rows[nrow(rows), ]
  row$evidence <- min(rows$evidence)
  chosen <- max(length(model$variables) - length(before$variables), 0L)
  row$cutoff <- row$cutoff - log(selection_level) +
    chosen * log(sum(table$scale > 0))
  row
}
