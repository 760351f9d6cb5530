test_that("the mixture signal has its known covariances", {
  set.seed(1)
  signal <- ngca_sim("mixture", 1e5, 2)$signal
  moments <- chf_moments(white_signal(signal), 1L)
  expect_equal(moments$curvature, diag(0.1198937, 2), tolerance = 0.02)
  expect_equal(moments$second, diag(0.01201696, 2), tolerance = 0.02)
  expect_equal(moments$linear, diag(0.009870993, 2), tolerance = 0.02)
  expect_equal(ngca_acov(signal, 5, TRUE), diag(1.122, 6), tolerance = 0.02)
  expect_equal(ngca_acov(signal, 5), diag(0.4355, 6), tolerance = 0.02)
  expect_equal(ngca_acov(signal, 10, TRUE), diag(1.506, 16), tolerance = 0.02)
  expect_equal(ngca_acov(signal, 10), diag(0.8198, 16), tolerance = 0.02)
  whitened <- ngca_acov(signal, 5, basis = diag(1, 5, 2), cov = diag(5))
  expect_equal(c(whitened - ngca_acov(signal, 5)), c(diag(0.25, 6)))
})

test_that("the covariance matches derivatives of Theorem 2.3.4's expression", {
  set.seed(2)
  v <- white_signal(ngca_sim("super_sub", 600, 2)$signal)
  # Gauss-Hermite nodes stand for the one Gaussian coordinate.
  nodes <- eigen(outer(1:9, 1:9, function(i, j) {
    (abs(i - j) == 1) * sqrt(pmin(i, j))
  }))
  kept <- rep(1:150, 9)
  v <- white_signal(v[1:150, ])
  y <- cbind(v[kept, ], rep(nodes$values, each = 150))
  mass <- rep(nodes$vectors[1, ]^2, each = 150) / 150
  row_means <- function(b) {
    u <- y %*% polar_factor(rbind(diag(2), b))
    rest <- rowSums(y^2) - rowSums(u^2)
    r <- exp(-as.matrix(dist(u))^2 / 2) *
      (3^-0.5 - 2^0.5 * exp(-rest / 4))
    drop((r + t(r)) %*% mass)
  }
  psi <- apply(diag(1e-5, 2), 2, function(b) row_means(b) - row_means(-b)) /
    2e-5
  # M(F) by quadrature of the characteristic function.
  s <- as.matrix(expand.grid(seq(-6, 6, 0.3), seq(-6, 6, 0.3)))
  wave <- exp(1i * tcrossprod(s, v))
  gap <- (1i * wave %*% v + s * rowSums(wave)) / 150
  m <- Re(crossprod(gap * dnorm(s[, 1]) * dnorm(s[, 2]) * 0.09, Conj(gap)))
  theorem <- 3 * 9 / 4 * solve(m, t(solve(m, crossprod(psi, mass * psi))))
  # Repeating the rows makes the means over distinct pairs those of this law.
  expect_equal(
    ngca_acov(v[rep(1:150, 300), ], 3, known = TRUE), unname(theorem),
    tolerance = 0.005
  )
})

test_that("the whitened subspace's covariance matches simulation", {
  set.seed(3)
  root <- function(s, power) positive_power(s, power / 2)
  mixing <- matrix(c(3, 1, 0.5, 0, 1, -0.3, 0.2, 0, 0.2), 3)
  basis <- solve(mixing)[, 1, drop = FALSE]
  draw <- function(n) cbind(rexp(n) - 1, rnorm(n), rnorm(n)) %*% mixing
  sigma <- crossprod(mixing)
  signal <- rexp(1e5)
  acov <- ngca_acov(signal, 3, basis = basis, cov = sigma)
  expect_equal(
    subspace_dist(attr(acov, "basis"), root(sigma, 1) %*% basis)$arc, 0
  )
  tilts <- replicate(400, {
    x <- draw(1000)
    white <- root(cov(x), 1) %*% coef(ngca(x, 1, "chf", start = basis))
    crossprod(attr(acov, "complement"), white)[, 1] /
      sum(attr(acov, "basis") * white)
  })
  ratio <- eigen(solve(acov, 1000 * tcrossprod(tilts) / 400))$values
  expect_true(all(abs(ratio - 1) < 0.25))
})

test_that("a fit gives about the limit law at its own scores", {
  set.seed(4)
  fit <- ngca(ngca_sim("clusters", 2000, 5)$x, 2, "chf")
  expect_equal(ngca_acov(fit), ngca_acov(predict(fit), 5), tolerance = 0.15)
  expect_error(ngca_acov(fit, 5), "no other argument")
})

test_that("bad arguments are refused", {
  signal <- cbind(1:50, (1:50)^2)
  expect_error(ngca_acov(signal, 1), "`p` must be")
  expect_error(ngca_acov(cbind(signal, 1), 5), "must vary")
  expect_error(ngca_acov(signal, 4, cov = diag(4)), "together")
  expect_error(ngca_acov(signal, 4, basis = 1:4, cov = diag(4)), "4 by 2")
  expect_error(ngca_acov(signal, 1e6), class = "ngca_too_large")
  expect_identical(dim(ngca_acov(signal, 2)), c(0L, 0L))
})
