# The search that gives every iterative method its starts.

search_subspace <- function(y, d, control, stop_at_noise = FALSE) {
  settings <- list(
    effort = if (is.null(control$effort)) 1 else control$effort,
    threads = control$threads
  )
  cutoffs <- noise_cutoffs(nrow(y), ncol(y), settings$effort)
  found <- .Call(C_search, y, y[, 0L], d, stop_at_noise, cutoffs, settings)
  component <- seq_along(found$evidence)
  list(
    starts = list(found$basis),
    evidence = list2DF(list(
      component = component, evidence = found$evidence,
      cutoff = cutoffs[component]
    ))
  )
}

# The log Bayes factor of each white column against the Gaussian.
marginal_evidence <- function(u) .Call(C_marginal_evidence, as.matrix(u))

negentropy <- function(u) pmax(marginal_evidence(u), 0) / NROW(u)

noise_cutoffs <- function(n, p, effort) pmax(1, 0.48 * (rev(seq_len(p)) - 3))
