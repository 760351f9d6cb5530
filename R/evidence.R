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
  basis <- oriented_basis(y, basis)
  evidence_table(.Call(C_basis_evidence, y, basis), nrow(y), ncol(y), control)
}

oriented_basis <- function(y, basis) {
  basis %*% orient_scores(product(y, basis), t(basis))$rotation
}

margin_nodes <- function() .Call(C_margin_nodes)

# Laid out as in src/data/margins.h.
table_margin_sums <- function(table, center, map, log_ratios, threads) {
  .Call(C_margin_sums, table, center, map, log_ratios, threads)
}

# The `evidence` and `log_ratios` of margins whose `sums` over n rows are worth
# `sizes` rows, each picked among q directions. Fine detail is judged at a size
# at which even the `heaviest` row, as a share of the weight, counts once.
judge_margins <- function(sums, n, sizes, q, heaviest = NULL) {
  nodes <- length(margin_nodes())
  shares <- sizes / n
  counts <- sums[seq_len(nodes), , drop = FALSE] * rep(shares, each = nodes)
  uneven <- any(sizes * heaviest > 1.05)
  margins <- .Call(C_judge_margins, counts, as.double(sizes), q, uneven)
  margins$evidence <- margins$evidence + shares * sums[nodes + 1L, ]
  if (uneven) {
    fine <- judge_margins(sums, n, pmin(sizes, 1 / heaviest), q)
    margins$evidence <- pmax(margins$evidence, fine$evidence)
  }
  margins
}

heaviest_share <- function(weights) {
  if (!is.null(weights)) max(weights) / sum(weights)
}
