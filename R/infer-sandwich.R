# The sandwich covariance of the tilt, as a root: a row of vec(B) for each row
# of the data, whose cross-product is the covariance. Each estimator's equations
# give a `root`, the `factor` D / n that the same rows would give under the
# model, and the matrix `back` that takes their axes to the components.

# Beyond this many equations, the Jacobian's blocks between axes are left out,
# as they would cost more than the fit.
most_joint_equations <- 150L

# A variance that rests on this many effective rows is known to 7%.
enough_influential_rows <- 400
most_root_cells <- 2e7

has_sandwich <- function(fit) {
  fit$d * (fit$rank - fit$d) <= estimator_of(fit)$max_equations
}

sandwich_root <- function(fit) {
  factor <- model_covariance(fit)
  refuse_design(fit$design, "This method's sandwich")
  estimator <- estimator_of(fit)
  if (!has_sandwich(fit)) {
    abort(
      "The sandwich for method \"", fit$method, "\" needs d (p - d) to be at ",
      "most ", estimator$max_equations, ". Use `type = \"bootstrap\"`.",
      class = "ngca_too_large"
    )
  }
  room <- max(most_root_cells %/% (fit$d * (fit$rank - fit$d)), 2 * fit$rank)
  y <- thin_rows(fit$sample, room)
  parts <- estimator$equations(fit, y)
  sizes <- row_squares(parts$root)
  wanted <- nrow(y) * enough_influential_rows * sum(sizes^2) / sum(sizes)^2
  # A tenth of the rows keeps the cost below that of the fit.
  wanted <- min(wanted, room, max(fit$n / 10, 5 * nrow(y)), na.rm = TRUE)
  more <- if (wanted > 1.5 * nrow(y)) spaced_white_rows(fit, floor(wanted))
  if (!is.null(more)) parts <- estimator$equations(fit, more)
  lifted_root(parts, factor)
}

# Evenly spaced white rows, or NULL if the fit has no more than its sample.
spaced_white_rows <- function(fit, count) {
  if (fit$n_distinct < fit$n || fit$n <= nrow(fit$sample)) {
    return(NULL)
  }
  table <- tryCatch(fitted_table(fit), ngca_error = function(e) NULL)
  if (!is.null(table) && table$n == fit$n) {
    table <- table_rows(table, even_positions(table$n, count))
    map_rows(table, fit$center, fit$whitener, fit$control$threads)
  }
}

# The fit's own `factor` allows for overfitting, and has seen all the rows.
lifted_root <- function(parts, factor) {
  lift <- parts$back %*% positive_power(parts$factor, -0.5) %*%
    positive_power(factor, 0.5)
  rows <- nrow(parts$root)
  matrix(product(matrix(parts$root, ncol = nrow(lift)), lift), rows)
}

# mean(z h(v)') = 0, where v is centred and whitened by the same rows. Given the
# units' `sums` and the sum of h h' (`own`), the rows give only the Jacobian.
score_equations <- function(fit, y, sums = NULL, own = NULL) {
  d <- fit$d
  joint <- d * (fit$rank - d) <= most_joint_equations
  u <- product(y, fit$frame)
  h <- score_values(fit$score, u)$value
  jacobians <- score_jacobians(fit$score, u, diagonal = !joint)
  # An axis without a score has no equation. This one stands in for it, and
  # takes its size from the fit's D.
  for (k in which(colSums(h^2) == 0)) {
    h[, k] <- 1
    if (joint) jacobians[, k, k] <- 1 else jacobians[, k] <- 1
  }
  weights <- attr(y, "weights")
  if (!is.null(sums) && !is.null(weights)) jacobians <- jacobians * weights
  if (is.null(own)) own <- cross_product(h) / nrow(y)^2
  back <- solve(crossprod(fit$basis, fit$frame))
  slope <- colMeans(jacobians)
  bread <- solve(if (joint) slope else diag(slope, d), tol = 0) %*% back
  z <- product(y, complement(fit$basis))
  list(
    root = .Call(C_score_root, z, product(y, fit$basis), u, h, jacobians, sums),
    factor = crossprod(bread, own %*% bread), back = back
  )
}

# The equations set the criterion's gradient to zero. So one difference along
# each entry of the tilt gives both a column of the Hessian and, from each row's
# influence on the criterion, its influence on that equation.
chf_equations <- function(fit, y) {
  rest <- complement(fit$basis)
  q <- ncol(rest)
  threads <- fit$control$threads
  known <- fit$moments_known
  step <- 1e-5
  at <- function(tilt) {
    basis <- apply_tilt(fit$basis, matrix(tilt, q))
    point <- chf_evaluate(y, basis, threads)
    c(crossprod(rest, point$gradient), chf_influence(point, y, known))
  }
  size <- q * fit$d
  changes <- (apply(diag(step, size), 2L, at) - at(numeric(size))) / step
  jacobian <- changes[seq_len(size), , drop = FALSE]
  influence <- changes[-seq_len(size), , drop = FALSE]
  v <- product(y, fit$basis)
  if (!known) {
    # The whitener itself moves with the covariance.
    moved <- row_products(product(y, rest), v) / 2
    influence <- influence + product(moved, t(jacobian))
  }
  list(
    root = .Call(C_solve_influence, jacobian, influence), back = diag(fit$d),
    factor = chf_factor(chf_moments(v, threads), q, known) / nrow(y)
  )
}

# Up to a constant. A row acts by its weight, and through the mean and the
# covariance that whiten all the rows.
chf_influence <- function(point, y, known) {
  if (known) {
    return(point$by_weight)
  }
  by_row <- product(point$by_signal, t(point$basis)) +
    2 * point$by_square_norm * y
  point$by_weight - drop(y %*% colSums(by_row)) -
    rowSums(product(y, cross_product(y, by_row)) * y) / 2
}
