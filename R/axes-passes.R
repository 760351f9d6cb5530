# Many axes of tall data: found in the held rows, then moved by Newton steps on
# the histograms of all the rows.

most_turning_steps <- 2L

# In standard errors of the held rows. A longer step does not mend their noise,
# but comes from dependence, which the steps do not allow for.
longest_turn <- 4

turn_by_passes <- function(job, basis) {
  held <- product(fair_rows(job$sample), basis)
  basis <- basis %*% independent_axes(held, job$control$threads)
  flat <- matrix(0, length(margin_nodes()), ncol(basis))
  margins <- margin_pass(job, basis, flat, 0L)
  margins <- margin_pass(job, basis, margins$log_ratios, 0L)
  for (step in seq_len(most_turning_steps)) {
    trial <- basis %*% newton_turn(margins, basis, nrow(held) / job$sample$size)
    reached <- margin_pass(job, trial, margins$log_ratios, 0L)
    if (sum(reached$evidence) <= sum(margins$evidence)) break
    basis <- trial
    margins <- reached
  }
  basis
}

# With G the sums of each axis times the others' slopes, and c the curvatures, a
# pair turns by (G - G') / (c_i + c_j). A `share` of the rows were held.
newton_turn <- function(margins, basis, share) {
  moments <- crossprod(basis, margins$gradients)
  curvatures <- pmax(margins$curvatures, 1)
  curvatures <- outer(curvatures, curvatures, `+`)
  angles <- (moments - t(moments)) / curvatures
  angles[angles^2 * curvatures * share > longest_turn^2] <- 0
  polar_factor(diag(ncol(basis)) + angles)
}
