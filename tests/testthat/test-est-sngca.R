test_that("U and G agree with a plain version", {
  set.seed(1)
  y <- small_white()
  columns <- mapply(function(h, w) {
    w <- fastica_steps(y, c(w), h, 1)
    z <- drop(y %*% w)
    line <- lm(h$value(z) ~ z)
    value <- residuals(line)
    gradient <- outer(h$slope(z) - coef(line)[["z"]], w)
    c(colMeans(gradient), colMeans(y * value)) /
      sqrt(sum((y * value - gradient)^2) / nrow(y))
  }, plain_pool(3, 0.5), asplit(quasi_directions(4, 12), 2))
  system <- .Call(C_stein_matrices, y, 3L, 1L)
  expect_equal(rbind(system$u, system$g), unname(columns), tolerance = 1e-4)
})

test_that("the convex projection meets its optimality conditions", {
  set.seed(2)
  u <- gaussian_matrix(3, 14)
  g <- gaussian_matrix(3, 14)
  probes <- quasi_directions(3, 4)
  weights <- .Call(C_convex_projection, u, g, probes, 20000L)
  expect_lt(max(abs(g %*% weights)), 1e-10)
  expect_equal(colSums(abs(weights)), rep(1, 4), tolerance = 1e-6)
  u <- u / sqrt(max(rowSums(qr.resid(qr(t(g)), t(u))^2)))
  for (j in 1:4) {
    # The descent direction is G' mu plus a subgradient of the l1 norm.
    descent <- crossprod(u, probes[, j] - u %*% weights[, j])
    active <- abs(weights[, j]) > 1e-6
    prices <- lm.fit(cbind(t(g), sign(weights[, j]))[active, ], descent[active])
    expect_lt(max(abs(prices$residuals)), 1e-6)
    rest <- descent - crossprod(g, prices$coefficients[1:3])
    expect_lt(max(abs(rest)), prices$coefficients[[4]] + 1e-6)
  }
})

test_that("the ellipsoid rounds the hull of the vectors", {
  set.seed(3)
  for (p in c(2, 5, 9)) {
    vectors <- gaussian_matrix(p, 6 * p) * 3^-seq_len(p)
    shape <- .Call(C_rounding_ellipsoid, vectors)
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
