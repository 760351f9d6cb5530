# The share of the true score's nonlinear part that `h` captures.
efficiency <- function(h, truth, u) {
  curved <- function(a) lm.fit(cbind(1, u), a)$residuals
  min(diag(cor(as.matrix(curved(h)), as.matrix(curved(truth))))^2)
}

test_that("the fitted score is close to the true one, on fresh rows", {
  set.seed(1)
  laws <- list(
    list(
      draw = function(n) cbind(rt(n, 5) / sqrt(5 / 3)),
      score = function(u) 6 * u / (3 + u^2)
    ),
    list(
      draw = function(n) cbind(rgamma(n, 16) / 4 - 4),
      score = function(u) 4 - 15 / (u + 4)
    ),
    list(
      draw = named_signals$mixture,
      score = function(u) 10 * u - 3 * sqrt(10) * tanh(3 * sqrt(10) * u)
    ),
    list(
      draw = named_signals$super,
      score = function(u) sqrt(3) * u / sqrt(rowSums(u^2))
    )
  )
  for (law in laws) {
    fresh <- law$draw(4000)
    for (variant in kernel_variants()) {
      shares <- with_kernels(variant, replicate(3, {
        model <- fit_score(law$draw(8000), error_variance = 0.002)
        efficiency(score_values(model, fresh)$value, law$score(fresh), fresh)
      }))
      expect_gt(median(shares), 0.85)
    }
  }
})

test_that("the Jacobians and their mean are those of finite differences", {
  set.seed(2)
  for (signal in c("ring", "clusters", "super_sub", "gamma", "t5")) {
    u <- named_signals[[signal]](1001)
    score <- fit_score(u, error_variance = 0.003)
    moved <- function(by) score_values(score, u + rep(by, each = 1001))$value
    differences <- vapply(1:2, function(j) {
      (moved(1e-3 * (1:2 == j)) - moved(-1e-3 * (1:2 == j))) / 2e-3
    }, matrix(0, 1001, 2))
    exact <- score_jacobians(score, u)
    expect_equal(exact, aperm(differences, c(1, 3, 2)), tolerance = 0.01)
    slope <- score_values(score, u)$slope
    expect_equal(slope, colMeans(exact), tolerance = 1e-3)
    expect_equal(
      score_jacobians(score, u, diagonal = TRUE),
      cbind(exact[, 1, 1], exact[, 2, 2])
    )
  }
})

test_that("the score has no constant or linear part, also with weights", {
  set.seed(3)
  u <- named_signals$no_kurtosis(900)
  for (weights in list(rep(1, 900), runif(900, 0.5, 3))) {
    h <- score_values(fit_score(u, weights), u)$value
    expect_gt(min(apply(h, 2L, sd)), 0.3)
    expect_lt(max(abs(crossprod(cbind(1, u), weights * h))) / 900, 1e-3)
  }
})

test_that("weights undo a sample that favours the tails", {
  set.seed(4)
  u <- cbind(rnorm(40000))
  chance <- pmin(1, 0.05 + u^2 / 9)
  kept <- runif(40000) < chance
  u <- u[kept, , drop = FALSE]
  size <- function(weights) {
    h <- score_values(fit_score(u, weights), u)$value
    weighted.mean(h^2, 1 / chance[kept])
  }
  expect_lt(size(1 / chance[kept]), 0.02)
  expect_gt(size(NULL), 0.2)
})

test_that("the model is described by the terms that carry it", {
  set.seed(5)
  expect_match(describe_score(fit_score(named_signals$sub(3000))), "radial")
  expect_match(
    describe_score(fit_score(named_signals$clusters(3000))),
    "mixtures in 2 dimensions"
  )
  expect_identical(describe_score(list(terms = list())), "Gaussian")
})
