l1_ball <- function(v) {
  sizes <- sort(abs(v), decreasing = TRUE)
  level <- max(0, (cumsum(sizes) - 1) / seq_along(v))
  sign(v) * pmax(abs(v) - level, 0)
}

# ADMM for one probe, with the matrices written out.
plain_projection <- function(probe, system, steps) {
  null <- tcrossprod(complement(t(system$g)))
  a <- system$u %*% null
  a <- a / sqrt(max(colSums(a^2)))
  inverse <- solve(diag(ncol(a)) + crossprod(a))
  z <- excess <- numeric(ncol(a))
  for (step in seq_len(steps)) {
    weights <- drop(inverse %*% (crossprod(a, probe) + null %*% (z - excess)))
    z <- l1_ball(weights + excess)
    excess <- excess + weights - z
  }
  weights
}

plain_ellipsoid <- function(vectors) {
  p <- nrow(vectors)
  weights <- rep(1 / ncol(vectors), ncol(vectors))
  repeat {
    shape <- vectors %*% (weights * t(vectors))
    reach <- mahalanobis(t(vectors), numeric(p), shape)
    if (max(reach) <= 1.05 * p) {
      return(shape)
    }
    share <- (max(reach) / p - 1) / (max(reach) - 1)
    weights <- (1 - share) * weights + share * (reach == max(reach))
  }
}

first_probes <- function(p, count) quasi_directions(p, count, 65536L)

test_that("one round agrees with a plain version", {
  set.seed(1)
  y <- small_white()
  system <- plain_system(y, 3)
  for (steps in c(1, 60)) {
    weights <- apply(first_probes(4, 9), 2, plain_projection, system, steps)
    expected <- plain_ellipsoid(system$u %*% weights)
    got <- first_ellipsoid(y, 3, 9, steps)
    expect_lt(norm(got - expected) / norm(expected), 1e-3)
  }
})

test_that("many steps reach projections that are optimal", {
  set.seed(2)
  y <- small_white(p = 3)
  system <- plain_system(y, 3)
  g <- system$g
  probes <- first_probes(3, 3)
  weights <- apply(probes, 2, plain_projection, system, 3000)
  expect_lt(max(abs(g %*% weights)), 1e-10)
  expect_equal(colSums(abs(weights)), rep(1, 3), tolerance = 1e-6)
  u <- system$u / sqrt(max(rowSums(qr.resid(qr(t(g)), t(system$u))^2)))
  for (j in 1:3) {
    # The descent direction is G' mu plus a subgradient of the l1 norm.
    descent <- crossprod(u, probes[, j] - u %*% weights[, j])
    active <- abs(weights[, j]) > 1e-6
    dual <- lm.fit(cbind(t(g), sign(weights[, j]))[active, ], descent[active])
    expect_lt(max(abs(dual$residuals)), 1e-6)
    rest <- descent - crossprod(g, dual$coefficients[1:3])
    expect_lt(max(abs(rest)), dual$coefficients[[4]] + 1e-6)
  }
  # The ellipsoid of p vectors gives them equal weights.
  expected <- tcrossprod(system$u %*% weights) / 3
  got <- first_ellipsoid(y, 3, 3, 3000)
  expect_lt(norm(got - expected) / norm(expected), 1e-3)
})

test_that("the ellipsoid rounds the hull of the vectors", {
  set.seed(3)
  for (p in c(2, 5, 9)) {
    y <- small_white(p = p)
    system <- plain_system(y, 2 * p)
    weights <- apply(first_probes(p, 6 * p), 2, plain_projection, system, 10)
    vectors <- system$u %*% weights
    shape <- first_ellipsoid(y, 2 * p, 6 * p, 10)
    reach <- mahalanobis(t(vectors), numeric(p), shape)
    expect_lt(max(reach), 1.06 * p)
    w <- gaussian_matrix(p, 200)
    support <- apply(abs(crossprod(vectors, w)), 2, max)
    expect_true(all(colSums(w * (shape %*% w)) <= support^2))
  }
})

test_that("without whitening, units do not matter but mixing does", {
  set.seed(4)
  sim <- ngca_sim("mixture", 600, 5)
  for (method in c("sngca", "sdp")) {
    fit <- ngca(sim$x, 2, method, whiten = FALSE)
    expect_lt(mean_sine_error(sim, fit), 0.02)
    scaled <- sweep(sim$x, 2, 10^(-2:2), "*")
    expect_equal(
      predict(ngca(scaled, 2, method, whiten = FALSE)), predict(fit),
      tolerance = 1e-4
    )
    expect_gt(subspace_dist(fit, ngca(sim$x, 2, method))$arc, 1e-3)
    expect_same_span(refit_rows(fit, whitened_rows(fit))$basis, fit$basis)
    # Uncorrelated variables are white once standardised.
    scores <- prcomp(sim$x)$x
    expect_same_span(
      ngca(scores, 2, method, whiten = FALSE), ngca(scores, 2, method), 1e-3
    )
  }
})

test_that("too few functions or probes for the data are refused", {
  x <- mtcars[1:6]
  expect_error(ngca(x, 1, "sngca", functions = 2), "`functions`.*at least 3")
  expect_error(ngca(x, 1, "sngca", probes = 3), "`probes`.*at least 6")
})
