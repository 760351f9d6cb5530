# The sandwich covariance of the tilt, from the rows that the fit keeps. Each
# estimator gives its equations' `jacobian`, the `influence` of each row on
# them, and the D that the same rows would give under the model.

has_sandwich <- function(fit) {
  fit$d * (fit$rank - fit$d) <= estimator_of(fit)$max_equations
}

sandwich_covariance <- function(fit) {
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
  y <- fit$sample
  parts <- estimator$equations(fit, y)
  # The fit's own D allows for overfitting, and has seen all the rows.
  lift <- positive_power(factor, 0.5) %*% positive_power(parts$factor, -0.5)
  bread <- product(
    expand_factor(lift, fit$rank - fit$d), solve(parts$jacobian, tol = 0)
  )
  meat <- cross_product(parts$influence) / nrow(y)
  product(product(bread, meat), t(bread))
}

# mean(z h(v)') = 0, where v is centred and whitened by the same rows.
score_equations <- function(fit, y) {
  n <- nrow(y)
  d <- fit$d
  v <- product(y, fit$basis)
  z <- product(y, complement(fit$basis))
  u <- product(y, fit$frame)
  h <- score_values(fit$score, u)$value
  jacobians <- score_jacobians(fit$score, u)
  # An axis without a score has no equation. This one stands in for it, and
  # takes its size from the fit's D.
  for (k in which(colSums(h^2) == 0)) {
    h[, k] <- jacobians[, k, k] <- 1
  }
  turn <- crossprod(fit$frame, fit$basis)
  slopes <- lapply(seq_len(d), function(k) {
    product(matrix(jacobians[, , k], n), turn)
  })
  jacobian <- do.call(rbind, lapply(slopes, function(slope) {
    cross_product(z, row_products(z, slope)) / n
  }))
  moments <- centred(cbind(v, row_products(v, v) / 2))
  standardising <- do.call(cbind, lapply(slopes, function(slope) {
    cross_product(cbind(slope, row_products(slope, v)), z) / n
  }))
  bread <- solve(vapply(slopes, colMeans, numeric(d)), tol = 0)
  list(
    jacobian = jacobian,
    influence = centred(row_products(z, h)) - product(moments, standardising),
    factor = crossprod(bread, cross_product(h) %*% bread) / n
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
    jacobian = jacobian, influence = centred(influence),
    factor = chf_factor(chf_moments(v, threads), q, known)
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
