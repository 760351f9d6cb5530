# The error of the axes inside the subspace, and of their scale. The estimated
# components are v (I + E) for the true ones v; src/inference/turns.h has E.

# The variance of an angle that is uniform within 45 degrees. Any further turn
# is a change of order or sign.
free_turn_variance <- (pi / 4)^2 / 3

# A Gaussian axis gains up to a nat of evidence for each dimension that it was
# picked from, and seldom this much more.
chance_evidence <- 5

# The equations that the axes solve, from the scores that fixed them. `held` is
# the number of independent rows that those are worth, for each pair.
axes_equations <- function(estimate, axes, sample, size) {
  d <- ncol(estimate$basis)
  if (d == 0L) {
    return(NULL)
  }
  turns <- .Call(
    C_measure_turns, estimate$scores, axes$rotation, axes$rule,
    axes$negentropy * nrow(estimate$scores)
  )
  rows <- min(effective_rows(sample$weights, sample$n), size)
  turned <- colSums(axes$rotation[seq_len(estimate$turnable), , drop = FALSE]^2)
  turns$held <- matrix(size, d, d)
  if (!sample$complete) turns$held[turned > 0.5, turned > 0.5] <- rows
  turns$faint <- is_faint(axes$negentropy * rows, sample$whitening$rank)
  turns$linked <- axes$linked
  turns
}

is_faint <- function(evidence, rank) {
  free <- rank - sum(evidence > chance_evidence + rank)
  unname(evidence < chance_evidence + free)
}

# What a fit keeps: the `variance` of each entry of E, the `covariance` of E_jk
# and E_kj, their degrees of freedom, the pairs that are `flat`, the axes that
# are `faint` or `linked`, and the variance of an axis's `correlation` with the
# rest. `sampled` is from unit_turns(), or NULL for independent rows.
axes_errors <- function(turns, sampled, size, moments_known) {
  if (is.null(turns)) {
    return(NULL)
  }
  if (is.null(sampled)) {
    sampled <- list(
      variance = turns$variance / size, df = Inf,
      product_variance = turns$product_variance / size, correlation = 1 / size
    )
  }
  variance <- sampled$variance +
    turns$turn_variance * (1 / turns$held - 1 / size)
  products <- sampled$product_variance
  if (moments_known) {
    effect <- sampled$variance * size / pmax(turns$variance, 1e-300)
    variance <- turns$turn_variance * pmax(effect / size, 1 / turns$held)
    products <- 0
  }
  list(
    variance = variance, covariance = (products - variance - t(variance)) / 2,
    df = sampled$df, flat = turns$flat > 0, faint = turns$faint,
    linked = turns$linked, correlation = sampled$correlation * !moments_known
  )
}

# The same variances from each unit's weighted `sums` of y h' and y v', side by
# side, for the axes' scores h. The units hold `used` of the `total` weight.
unit_turns <- function(turns, basis, sums, used, total) {
  d <- ncol(basis)
  count <- length(used)
  inside <- array(cross_product(basis, matrix(sums, nrow(basis))), c(
    d, 2L * d, count
  ))
  part <- function(columns) {
    x <- matrix(inside[, columns, ], d^2)
    x - tcrossprod(rowSums(x) / sum(used), used)
  }
  pulls <- c(turns$pull) * part(seq_len(d))
  products <- part(d + seq_len(d))
  mirror <- t(matrix(seq_len(d^2), d))
  squares <- (pulls - pulls[mirror, ] + c(turns$share) * products)^2
  # Satterthwaite's, as the square of a Gaussian sum has a mean square of 3.
  df <- stats::median(3 * rowSums(squares)^2 / (rowSums(squares^2) + 1e-300))
  df <- max(min(df, count) - 1, 1)
  scale <- (1 + 1 / df)^2 / (sum(used) * total)
  yv <- sums[, d + seq_len(d), , drop = FALSE]
  outside <- apply(yv^2, 2L, sum) -
    apply(inside[, d + seq_len(d), , drop = FALSE]^2, 2L, sum)
  list(
    variance = matrix(rowSums(squares) * scale, d), df = df,
    product_variance = matrix(rowSums(products^2) * scale, d),
    correlation = pmax(outside, 0) * scale / max(nrow(basis) - d, 1)
  )
}

# The pairs of axes that the data do not fix.
loose_pairs <- function(errors) {
  loose <- errors$flat | outer(errors$faint, errors$faint, `&`)
  diag(loose) <- FALSE
  loose
}

# The fit's `variance` and `covariance` of E, within the bounds of a rotation.
# `factor` is that of the subspace's tilt.
turn_moments <- function(fit, factor) {
  errors <- fit$axes_errors
  variance <- errors$variance
  own <- diag(variance)
  loose <- loose_pairs(errors)
  variance[loose | variance > free_turn_variance] <- free_turn_variance
  diag(variance) <- 0
  turned <- colSums(variance)
  variance <- variance / rep(pmax(turned, 1), each = fit$d)
  bound <- sqrt(variance * t(variance))
  covariance <- pmax(pmin(errors$covariance, bound), -bound)
  covariance[loose] <- -bound[loose]
  # An axis that turns or tilts by t keeps 1 - t^2 / 2 of its own source.
  lost <- pmin(turned + (fit$rank - fit$d) * diag(factor), 1) / 2
  diag(variance) <- own + lost^2
  list(variance = variance, covariance = covariance)
}

# The covariance of vec(W E), for `weights` W.
turn_covariance <- function(moments, weights) {
  p <- nrow(weights)
  d <- ncol(weights)
  whole <- matrix(0, p * d, p * d)
  at <- function(k) (k - 1L) * p + seq_len(p)
  for (k in seq_len(d)) {
    whole[at(k), ] <- kronecker(
      weights * rep(moments$covariance[k, ], each = p), t(weights[, k])
    )
    root <- t(weights) * sqrt(moments$variance[, k])
    whole[at(k), at(k)] <- cross_product(root)
  }
  whole
}

# Its d by d block for one variable, whose row of W is `weights`.
turn_block <- function(moments, weights) {
  block <- moments$covariance * tcrossprod(weights)
  diag(block) <- drop(weights^2 %*% moments$variance)
  block
}

# What a summary says of the axes, given the errors that it used.
describe_axes <- function(fit, errors, asked) {
  if (fit$d == 0L) {
    return(NULL)
  }
  if (is.null(errors$axes)) {
    return(if (asked) no_axes_note else "The axes are taken as given.")
  }
  names <- colnames(fit$coefficients)
  listed <- function(which) {
    count <- sum(which)
    if (count > 6L) counted(count, "component") else toString(names[which])
  }
  faint <- fit$axes_errors$faint & sum(fit$axes_errors$faint) > 1L
  flat <- rowSums(loose_pairs(fit$axes_errors)) > 0 & !faint
  linked <- fit$axes_errors$linked & !flat & !faint
  c(
    "The errors include those of the axes and their scale.",
    if (any(flat)) {
      paste0(
        "The data do not fix the axes of ", listed(flat), ": turning them ",
        "leaves them about as far from Gaussian, as in a ring. So their ",
        "errors are wide."
      )
    },
    if (any(faint)) {
      paste0(
        "The data do not fix the axes of ", listed(faint), ", which are too ",
        "near the Gaussian. So their errors are wide."
      )
    },
    if (any(linked)) {
      paste0(
        "The axes of ", listed(linked), " can vary several times more than ",
        "their errors say, as they depend on others: see ngca_stability()."
      )
    }
  )
}

no_axes_note <- paste(
  "This fit was saved by ngca 0.1.0, so its errors are those of the subspace",
  "alone. Fit again to include those of the axes."
)
