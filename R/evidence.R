# Whether the components of a basis that no search vouches for stand out from
# noise.

evidence_table <- function(evidence, n, r, control, before = 0L) {
  component <- before + seq_along(evidence)
  cutoffs <- noise_cutoffs(n, r, control)
  list2DF(list(
    component = component, evidence = evidence, cutoff = cutoffs[component]
  ))
}

passes_cutoff <- function(evidence) evidence$evidence >= evidence$cutoff

# Signal hides in a mixture of axes, so the subspace is first oriented.
basis_evidence <- function(y, basis, control) {
  y <- thin_rows(y, 1e5)
  basis <- basis %*% orient_scores(product(y, basis), t(basis))$rotation
  evidence_table(.Call(C_basis_evidence, y, basis), nrow(y), ncol(y), control)
}
