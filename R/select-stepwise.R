# Adds and drops variables by tests. A model is a list of `variables`, their
# standardised columns `x`, the efficient `fit` to those, and its `scores`.

# The chance of admitting any of the irrelevant variables in one step.
selection_level <- 0.05

selection_log_p <- function(table) log(selection_level / sum(table$scale > 0))

# Starts from the regression of `scores` on the variables; without them, from a
# search for `d` components.
fit_variables <- function(table, variables, control, scores = NULL, d = NULL) {
  x <- standard_columns(table, variables)
  factors <- qr(x, tol = 1e-6)
  independent <- sort(factors$pivot[seq_len(factors$rank)])
  start <- if (!is.null(scores)) {
    qr.coef(factors, scores)[independent, , drop = FALSE]
  }
  x <- x[, independent, drop = FALSE]
  fit <- fit_source(
    matrix_source(x, NULL, control$threads),
    new_task(d, default_method, control, start)
  )
  list(
    variables = variables[independent], x = x, fit = fit,
    scores = product(x, fit$coefficients)
  )
}

# The score test of each variable: the regression of its residual, given the
# model's variables, on the estimated score. For a Gaussian residual the squared
# correlation has a beta law at any n.
addition_log_p <- function(table, model) {
  n <- table$n
  y <- product(model$x, model$fit$whitener)
  size <- ncol(y)
  score <- estimated_score(model, y)
  linear <- cbind(1, y)
  factors <- qr(score - product(linear, cross_product(linear, score) / n))
  d <- factors$rank
  if (d < 1L) {
    return(numeric(length(table$columns)))
  }
  basis <- cbind(y, sqrt(n) * qr.Q(factors)[, seq_len(d)])
  squares <- mean_products(table, basis)^2
  total <- table$scale > 0
  residual <- total - colSums(squares[seq_len(size), , drop = FALSE])
  explained <- colSums(squares[size + seq_len(d), , drop = FALSE]) / residual
  stats::pbeta(
    ifelse(residual > 1e-10, explained, 0), d / 2, (n - size - 1 - d) / 2,
    lower.tail = FALSE, log.p = TRUE
  )
}

estimated_score <- function(model, y) {
  if (is.null(model$fit$score)) {
    return(score_values(fit_score(model$scores), model$scores)$value)
  }
  score_values(model$fit$score, product(y, model$fit$frame))$value
}

# The positions of variables that fail Wald's test, each given that those before
# are gone. At most a third go at once, since a refit sharpens the tests.
weak_variables <- function(fit, log_p) {
  if (fit$d == fit$rank) {
    return(integer())
  }
  weights <- fit$coefficients %*% solve(chol(tilt_covariance(fit)))
  spread <- tcrossprod(fit$whitener) - tcrossprod(fit$coefficients)
  limit <- stats::qchisq(log_p, fit$d, lower.tail = FALSE, log.p = TRUE)
  weak <- integer()
  for (turn in seq_len(ceiling((fit$rank - fit$d) / 3))) {
    statistics <- rowSums(weights^2) / pmax(diag(spread), 1e-12)
    j <- which.min(replace(statistics, weak, Inf))
    if (statistics[[j]] >= limit) break
    weak <- c(weak, j)
    regression <- spread[, j] / spread[j, j]
    weights <- weights - outer(regression, weights[j, ])
    spread <- spread - outer(regression, spread[j, ])
  }
  weak
}

most_variables <- function(n) min(n %/% 5L, 50L)

# Additions come first: a missing variable blurs the signal, and so makes the
# others look weak. No set is visited twice, so this ends.
add_and_drop <- function(table, model, control) {
  log_p <- selection_log_p(table)
  visited <- list()
  is_new <- function(set) !any(vapply(visited, setequal, NA, set))
  repeat {
    current <- proposal <- model$variables
    visited <- c(visited, list(current))
    tests <- addition_log_p(table, model)
    model$complete <- min(tests) >= log_p
    if (!model$complete && length(current) < most_variables(table$n)) {
      proposal <- c(current, which.min(tests))
    }
    if (!is_new(proposal)) {
      proposal <- setdiff(current, current[weak_variables(model$fit, log_p)])
    }
    if (!is_new(proposal)) {
      return(model)
    }
    model <- fit_variables(table, proposal, control, model$scores)
  }
}
