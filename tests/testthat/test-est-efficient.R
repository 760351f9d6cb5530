test_that("the error and its estimate are near the information bound", {
  set.seed(1)
  runs <- replicate(40, {
    sim <- ngca_sim("mixture", 1000, 8)
    fit <- ngca(sim$x, 2)
    c(mean_sine_error(sim, fit), sum(diag(fit$covariance)) / 2 * 6)
  })
  bound <- 6 / (9.626 - 1) / 1000
  expect_equal(rowMeans(runs) / bound, c(1, 1), tolerance = 0.2)
})

test_that("a sharp edge is found faster than at the root-n rate", {
  set.seed(2)
  typical <- function(n) {
    median(replicate(9, {
      sim <- ngca_sim("exponential", n, 6)
      mean_sine_error(sim, ngca(sim$x, 2))
    }))
  }
  expect_lt(typical(4000), typical(500) / 16)
})

test_that("a weak signal is not swamped by a strong one", {
  set.seed(3)
  signal <- function(n) cbind(rbinom(n, 1, 0.5) * 2, rgamma(n, 9) / 3)
  sim <- ngca_sim(signal, 4000, 8)
  angles <- subspace_dist(sim$mixing %*% coef(ngca(sim$x, 2)), diag(1, 8, 2))
  expect_lt(min(angles$angles), 1e-3)
  expect_lt(max(angles$angles), 0.15)
})

test_that("the crabs' four groups stand apart", {
  skip_if_not_installed("MASS")
  scores <- predict(ngca(log(MASS::crabs[4:8]), 2))
  group <- interaction(MASS::crabs[1:2])
  expect_gte(mean(MASS::lda(scores, group, CV = TRUE)$class == group), 0.93)
})

test_that("the planes of randu are found under any mixing", {
  set.seed(4)
  for (trial in 1:5) {
    mixing <- matrix(rnorm(9), 3)
    fit <- ngca(as.matrix(randu) %*% mixing, 1)
    expect_lt(subspace_dist(mixing %*% coef(fit), c(9, -6, 1))$angles, 1e-3)
  }
})

test_that("the fit is a function of the data alone", {
  set.seed(5)
  for (signal in c("t5", "sub", "clusters", "super_sub")) {
    x <- ngca_sim(signal, 700, 9)$x
    seed <- .Random.seed
    scores <- predict(ngca(x, 2, threads = 1))
    expect_identical(.Random.seed, seed)
    expect_identical(predict(ngca(x, 2, threads = 2)), scores)
    rows <- sample(700)
    moved <- x[rows, ] %*% matrix(rnorm(81), 9) + 100
    expect_equal(predict(ngca(moved, 2)), scores[rows, ], tolerance = 1e-4)
  }
})

test_that("every kernel variant gives the same subspace", {
  set.seed(6)
  x <- ngca_sim("no_kurtosis", 803, 7)$x
  fit <- ngca(x, 2)
  for (variant in kernel_variants()) {
    expect_same_span(with_kernels(variant, ngca(x, 2)), fit, 0.005)
  }
})

test_that("awkward samples of any shape give a finite, converged fit", {
  set.seed(7)
  laws <- list(
    rnorm, rcauchy, runif, function(n) rbinom(n, 1, 0.3) + 1e-9 * rnorm(n),
    function(n) rexp(n)^4, function(n) pmax(rnorm(n), 0)
  )
  for (trial in 1:60) {
    p <- sample(2:12, 1L)
    n <- p + sample(c(20, 50, 300), 1L)
    x <- sapply(sample(laws, p, TRUE), function(law) law(n))
    fit <- ngca(x, sample(p - 1L, 1L))
    expect_true(fit$converged)
    expect_equal(unname(crossprod(predict(fit))) / n, diag(fit$d))
    expect_true(all(is.finite(fit$covariance)))
  }
})

test_that("more effort finds a signal that the default search misses", {
  set.seed(8)
  sims <- replicate(8, ngca_sim(runif, 400, 28), simplify = FALSE)
  found <- function(effort) {
    sum(vapply(sims, function(sim) {
      mean_sine_error(sim, ngca(sim$x, 1, effort = effort)) < 0.3
    }, NA))
  }
  expect_gt(found(6), found(0.1))
  expect_error(ngca(sims[[1L]]$x, 1, effort = 0), "from 0.1 to 1000")
})
