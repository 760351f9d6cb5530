test_that("the spacing of a lattice is found, and nothing else is", {
  set.seed(1)
  expect_equal(lattice_step(round(rnorm(64), 1) + 1e4), 0.1)
  expect_equal(lattice_step(2.54 * rpois(64, 5)), 2.54)
  expect_identical(lattice_step(pmax(rnorm(64), 0)), 0)
  expect_identical(lattice_step(rep(0:1, 32)), 0)
})

test_that("rounded noise is not signal, with few rows or many", {
  set.seed(2)
  for (n in c(300, 3000, 60000)) {
    chosen <- vapply(c(1, 2, 4, 8), function(scale) {
      ngca(round(scale * matrix(rnorm(3 * n), n)))$d
    }, 0L)
    expect_lte(sum(chosen > 0L), 1L)
  }
})

test_that("a rounded variable does not displace the signal", {
  set.seed(3)
  x <- cbind(a = rgamma(2000, 6), b = round(rnorm(2000)), c = rnorm(2000))
  for (fit in list(ngca(x), ngca(x, 1), ngca(x, method = "chf"))) {
    expect_identical(fit$d, 1L)
    expect_gt(cor(predict(fit), x[, "a"]), 0.98)
    expect_equal(mean(predict(fit)^2), 1)
  }
  rows <- sample(2000)
  expect_equal(
    predict(ngca(x[rows, 3:1])), predict(ngca(x))[rows, , drop = FALSE],
    tolerance = 1e-4
  )
  expect_identical(ngca_shards(c(0, 1000), function(i) x[i + 1:1000, ])$d, 1L)
})

test_that("0/1 columns and skewed counts are still signal", {
  set.seed(4)
  x <- cbind(rbinom(900, 1, 0.4), rpois(900, 1.5), rnorm(900), rnorm(900))
  fit <- ngca(x)
  expect_identical(fit$d, 2L)
  expect_gt(min(abs(diag(cor(predict(fit), x[, 1:2])))), 0.97)
})

test_that("repeating every row changes nothing", {
  set.seed(5)
  x <- ngca_sim("gamma", 400, 5)$x
  repeated <- ngca(x[rep(1:400, 7), ])
  expect_equal(coef(repeated), coef(ngca(x)), tolerance = 1e-4)
})

test_that("noise beside a 0/1 and a rounded column keeps its level", {
  set.seed(6)
  p_values <- replicate(60, {
    x <- cbind(rbinom(300, 1, 0.5), round(rnorm(300)), rnorm(300), rnorm(300))
    summary(ngca(x, 1))$variables$p_value[-1]
  })
  expect_lt(mean(p_values < 0.05), 0.1)
})

test_that("a rounded signal keeps the weights that recover it", {
  set.seed(7)
  n <- 20000
  noise <- rnorm(n)
  x <- cbind(round(1.2 * (rexp(n) + noise)), noise, round(rnorm(n)))
  weights <- coef(ngca(x, 1))
  expect_equal(weights[2:3] / weights[1], c(-1.2, 0), tolerance = 0.02)
  expect_white(predict(ngca(x, 3)))
})

test_that("the known noise is undone exactly, and widens the errors", {
  # One signal s, seen as (s + z, z), and noise of variance 0.25 on z.
  whitening_of <- function(cov) {
    root <- chol(cov)
    new_whitening(c(0, 0), solve(root), root, n = exp(26 / 4))
  }
  cov <- cbind(c(2, 1), c(1, 1))
  smooth <- whitening_of(cov + diag(c(0, 0.25)))
  best <- smooth$inverse_whitener %*% solve(cov + diag(c(0, 0.25)), c(1, 0))
  plain <- whitening_of(cov)
  estimate <- undither(
    new_estimate(unit_columns(best), covariance = diag(1)), smooth, plain,
    list(columns = 2L, steps = 1)
  )
  expect_equal(c(plain$whitener %*% estimate$basis), c(1, -1))
  expect_equal(c(estimate$covariance), 1.25)
})
