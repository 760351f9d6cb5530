# The search of a sample, with evidence that allows for how it was drawn.

# The `basis` of the search's first d directions, with their `evidence`; with
# `d = NULL`, of those that pass their cutoffs, and the `runner_up`.
search_sample <- function(sample, d, control) {
  search <- if (is.null(sample$design)) search_distinct else search_designed
  found <- search(sample, d, control)
  if (is.null(d)) {
    passed <- seq_len(ncol(found$basis)) <= sum(passes_cutoff(found$evidence))
    found$runner_up <- found$basis[, !passed, drop = FALSE]
    found$basis <- found$basis[, passed, drop = FALSE]
  }
  found
}

# Copies count once. Sampling weights are honoured by drawing as many rows as
# they are worth. The result also has the `scores` of the rows searched.
search_distinct <- function(sample, d, control) {
  if (is.null(sample$weights)) {
    y <- sample$y
    found <- search_subspace(y, min(d, ncol(y)), control, is.null(d))
    return(c(found, list(scores = function() product(y, found$basis))))
  }
  y <- if (isTRUE(sample$design$weighted)) kish_rows(sample) else sample$y
  white <- whiten_again(y, control$threads)
  found <- search_distinct(white, d, control)
  found$basis <- orthonormal_columns(white$whitening$whitener %*% found$basis)
  found
}

kish_rows <- function(sample) {
  fair_rows(sample, ceiling(effective_rows(sample$weights, sample$n)))
}

# Taken as independent, the rows show all their signal and some noise besides.
# So the search goes as far as they would lead it, and its directions are judged
# again. Those that pass come first.
search_designed <- function(sample, d, control) {
  search <- function(d) {
    rejudge(sample, search_distinct(sample, d, control), control)
  }
  passed <- function() sum(passes_cutoff(found$evidence))
  found <- search(d)
  if (isTRUE(passed() < d)) {
    further <- search(NULL)
    if (ncol(further$basis) > d) found <- further
  }
  if (passed() < min(d, ncol(sample$y)) && sample$design$may_filter) {
    found <- with_innovations(found, sample$design, control)
  }
  kept <- seq_len(min(ncol(found$basis), if (is.null(d)) passed() + 1L else d))
  list(
    basis = found$basis[, kept, drop = FALSE], evidence = found$evidence[kept, ]
  )
}

# A filter that is common to all columns keeps both the mixing and Gaussianity,
# and a series' innovations are nearly independent. So they can show components
# that its few effective rows do not, and those join the ones that passed.
with_innovations <- function(found, design, control) {
  had <- sum(passes_cutoff(found$evidence))
  residuals <- innovations(design)
  if (had > few_components) {
    return(with_filtered_rest(found, residuals, had, control))
  }
  source <- matrix_source(residuals, NULL, control$threads)
  source$design <- new_source_design(serial = TRUE, may_filter = FALSE)
  whitening <- whiten_white(source, FALSE, control$threads)
  white <- sample_source(source, whitening, every_row, control$threads)
  filtered <- search_sample(white, NULL, control)
  added <- seq_len(max(ncol(filtered$basis) - had, 0L))
  if (length(added) == 0L) {
    return(found)
  }
  kept <- found$basis[, seq_len(had), drop = FALSE]
  span <- orthonormal_columns(white$whitening$whitener %*% filtered$basis)
  beyond <- svd(span - kept %*% crossprod(kept, span))$u[, added, drop = FALSE]
  beyond <- cbind(kept, beyond)
  # Any directions do for what is noise either way.
  count <- min(max(ncol(found$basis), ncol(beyond) + 1L), nrow(span))
  at <- pmin(had + seq_len(count - had), nrow(filtered$evidence))
  evidence <- rbind(found$evidence[seq_len(had), ], filtered$evidence[at, ])
  list(
    basis = cbind(beyond, complement(beyond))[, seq_len(count), drop = FALSE],
    evidence = list2DF(c(list(component = seq_len(count)), evidence[-1L]))
  )
}

# Among many components a second search adds little, so the directions after the
# first `had` are only judged again, each given those before it.
with_filtered_rest <- function(found, residuals, had, control) {
  rest <- had + seq_len(ncol(found$basis) - had)
  u <- product(residuals, found$basis)
  root <- chol(cross_product(u) / nrow(u) - tcrossprod(colMeans(u)))
  u <- centred(product(u, solve(root)[, rest, drop = FALSE]))
  effects <- series_effects(list(fine = u, n = nrow(u)), diag(ncol(u)))
  sizes <- nrow(u) / effects$total
  rank <- nrow(found$basis)
  evidence <- mapply(margin_judge(u), seq_along(rest), rank - rest + 1L, sizes)
  found$evidence[rest, ] <-
    evidence_table(evidence, min(sizes), rank, control, had)
  passing_first(found$basis, found$evidence$evidence, found$evidence$cutoff)
}

# The evidence of a basis that no search vouches for.
sample_evidence <- function(sample, basis, control) {
  if (is.null(sample$design) || ncol(basis) == 0L) {
    return(basis_evidence(sample$y, basis, control))
  }
  y <- kish_rows(sample)
  basis <- oriented_basis(y, basis)
  found <- list(
    basis = basis, evidence = basis_evidence(y, basis, control),
    scores = function() product(y, basis)
  )
  rejudge(sample, found, control)$evidence
}

# What evidence of dependence has been charged, in nats, for the choice among
# some hundreds of features and for their coefficients.
dependence_charge <- 10

# Each margin is judged by its histogram, scaled to the rows that it is worth.
# Evidence of dependence, with its charge put back, is scaled by the worst
# design effect among the directions that it involves.
rejudge <- function(sample, found, control) {
  rank <- nrow(found$basis)
  sizes <- effective_sizes(sample$design, found$basis)
  # Copies add no evidence, so only sampling weights count.
  weighted <- sample$design$weighted
  y <- if (weighted) fair_rows(sample) else sample$y
  margin <- margin_judge(product(y, found$basis))
  heaviest <- if (weighted) heaviest_share(sample$weights)
  # A row that is drawn twice adds noise of its own.
  searched <- effective_rows(sample$weights, sample$n)
  worth <- cummin(sizes) / searched / (1 + weighted)
  delayedAssign("as_searched", margin_judge(found$scores()))
  evidence <- cutoff <- numeric(length(sizes))
  passed <- 0L
  for (k in seq_along(sizes)) {
    cutoff[k] <- noise_cutoffs(sizes[[k]], rank, control)[[passed + 1L]]
    evidence[k] <- margin(k, rank - passed, sizes[[k]], heaviest)
    charged <- found$evidence$evidence[[k]] + dependence_charge
    if (k > 1L && evidence[k] < cutoff[k]) {
      gross <- charged - as_searched(k, rank - k + 1L)
      evidence[k] <- evidence[k] + max(gross * worth[k] - dependence_charge, 0)
    }
    passed <- passed + (evidence[k] >= cutoff[k])
  }
  passing_first(found$basis, evidence, cutoff)
}

passing_first <- function(basis, evidence, cutoff) {
  best <- order(evidence < cutoff)
  list(basis = basis[, best, drop = FALSE], evidence = list2DF(list(
    component = seq_along(best), evidence = evidence[best],
    cutoff = cutoff[best]
  )))
}

# A function for the evidence of column k of `u`, picked among q directions.
margin_judge <- function(u) {
  sums <- .Call(C_margin_counts, u)
  function(k, q, size = nrow(u), heaviest = NULL) {
    judge_margins(sums[, k, drop = FALSE], nrow(u), size, q, heaviest)$evidence
  }
}
