# Plain R versions of what the estimators from the literature share.

classical_methods <- c("cumulant", "hessian", "mipp", "imak", "sngca", "sdp")

small_white <- function(n = 300, p = 4, signal = "exponential") {
  whiten_data(ngca_sim(signal, n, p)$x)$y
}

raw_fit <- function(method, y, d, ..., start = NULL) {
  entry <- estimators()[[method]]
  control <- c(entry$control(...), threads = 1L)
  entry$fit(y, as.integer(d), start, control)
}

leading_vectors <- function(a, d) {
  eigen(a, symmetric = TRUE)$vectors[, seq_len(d), drop = FALSE]
}

expect_same_span <- function(a, b, tolerance = 1e-4) {
  testthat::expect_lt(subspace_dist(a, b)$projection, tolerance)
}

mean_sine_error <- function(sim, fit) {
  truth <- diag(1, ncol(sim$x), sim$d)
  subspace_dist(sim$mixing %*% coef(fit), truth)$projection^2 / sim$d
}

# The pool, family by family, with derivatives by central differences.
plain_pool <- function(size, least = 0) {
  families <- list(
    function(z, a) z^3 * exp(-z^2 / (2 * a)), function(z, a) tanh(a * z),
    function(z, a) sin(a * z), function(z, a) cos(a * z)
  )
  low <- pmax(c(0.5, 0.05, 0.05, 0.05), least)
  values <- mapply(seq, low, c(5, 5, 4, 4), length.out = size)
  Map(function(h, a) {
    list(
      value = function(z) h(z, a),
      slope = function(z) (h(z + 1e-5, a) - h(z - 1e-5, a)) / 2e-5
    )
  }, rep(families, each = size), values)
}

# Each row's y g - grad g.
stein_terms <- function(y, w, h) {
  z <- drop(y %*% w)
  y * h$value(z) - outer(h$slope(z), w)
}

fastica_steps <- function(y, w, h, steps) {
  for (step in seq_len(steps)) {
    w <- colMeans(stein_terms(y, w, h))
    w <- w / sqrt(sum(w^2))
  }
  w
}

# The sum of M E E' M, whose leading eigenvectors span E at a stationary point.
low_rank_scatter <- function(matrices, basis) {
  Reduce(`+`, lapply(matrices, function(m) tcrossprod(m %*% basis)))
}

# SNGCA's U and G in the first round, after one FastICA step.
plain_system <- function(y, size) {
  p <- ncol(y)
  columns <- mapply(function(h, w) {
    w <- fastica_steps(y, c(w), h, 1)
    z <- drop(y %*% w)
    line <- stats::lm(h$value(z) ~ z)
    value <- stats::residuals(line)
    gradient <- outer(h$slope(z) - stats::coef(line)[["z"]], w)
    c(colMeans(gradient), colMeans(y * value)) /
      sqrt(sum((y * value - gradient)^2) / nrow(y))
  }, plain_pool(size, 0.5), asplit(quasi_directions(p, 4 * size), 2))
  list(u = unname(columns[1:p, ]), g = unname(columns[-(1:p), ]))
}

# The matrix behind a fit with d = p - 1, which has all its eigenvectors.
fitted_scatter <- function(fit) {
  axes <- cbind(fit$basis, complement(fit$basis))
  axes %*% (fit$details$eigenvalues * t(axes))
}

first_relaxation <- function(y, delta, steps) {
  raw_fit(
    "sdp", y, 1,
    functions = 3, steps = 1, delta = delta, solver_steps = steps, max_iter = 1
  )
}

first_ellipsoid <- function(y, size, probes, solver_steps) {
  fitted_scatter(raw_fit(
    "sngca", y, ncol(y) - 1,
    functions = size, probes = probes, steps = 1, solver_steps = solver_steps,
    max_iter = 1
  ))
}
