one_thread <- list(threads = 1L)

search_error <- function(sim, d = sim$d) {
  white <- whiten_data(sim$x)
  found <- search_subspace(white$y, d, one_thread)$basis
  truth <- whiten_basis(sim$basis, white$whitening)
  subspace_dist(found, truth)$projection^2 / d
}

test_that("negentropy matches quadrature on every kernel variant", {
  set.seed(1)
  n <- 50000
  two_bumps <- function(x) (dnorm(x, -2) + dnorm(x, 2)) / 2
  surprise <- function(x) -two_bumps(x) * log(two_bumps(x))
  entropy <- integrate(surprise, -12, 12)$value
  gaussian <- log(2 * pi * exp(1)) / 2
  truth <- c(
    gaussian + log(5) / 2 - entropy, gaussian - 1 - log(2) / 2,
    gaussian + log(2) - (4 + lgamma(4) - 3 * digamma(4)), 0
  )
  u <- scale(cbind(
    sample(c(-2, 2), n, TRUE) + rnorm(n), rexp(n) - rexp(n), rgamma(n, 4),
    rnorm(n)
  ))
  for (variant in kernel_variants()) {
    expect_lt(max(abs(with_kernels(variant, negentropy(u)) - truth)), 0.008)
  }
})

test_that("the search finds every named signal on every kernel variant", {
  set.seed(2)
  for (signal in names(named_signals)) {
    sim <- ngca_sim(signal, 1500, 7)
    for (variant in kernel_variants()) {
      expect_lt(with_kernels(variant, search_error(sim)), 0.08, label = signal)
    }
  }
})

test_that("a direction that is Gaussian alone is found by its dependence", {
  set.seed(3)
  # Each column is exactly Gaussian, and the pair avoids two quadrants in part.
  folded <- function(n) {
    a <- rnorm(n)
    cbind(a, abs(rnorm(n)) * ifelse(abs(a) > qnorm(0.75), 1, -1))
  }
  expect_lt(search_error(ngca_sim(folded, 1000, 12)), 0.06)
})

test_that("a light-tailed signal is found among many variables", {
  set.seed(4)
  errors <- replicate(5, search_error(ngca_sim("sub", 1000, 25)))
  expect_lt(median(errors), 0.1)
})

test_that("a block finds many sources, and leaves the noise", {
  set.seed(5)
  n <- 4000
  heavy <- matrix(rexp(n * 12), n)
  light <- matrix(runif(n * 24), n)
  for (sources in list(heavy, light)) {
    sim <- ngca_sim(function(n) sources, n, ncol(sources) + 4)
    found <- search_subspace(whiten_data(sim$x)$y, sim$d + 4L, one_thread, TRUE)
    expect_equal(sum(passes_cutoff(found$evidence)), sim$d)
    expect_lt(search_error(sim), 0.005)
    expect_lt(max(abs(crossprod(found$basis) - diag(sim$d + 1))), 1e-9)
  }
})

test_that("a direction that only depends on a block is still found", {
  set.seed(6)
  n <- 3000
  sources <- matrix(rexp(n * 8), n)
  # Gaussian alone, with its size set by the first source.
  follower <- qnorm(0.5 + rank(sources[, 1L] + rexp(n)) / (2 * n + 2)) *
    sample(c(-1, 1), n, TRUE)
  expect_equal(ngca(cbind(sources, follower, rnorm(n), rnorm(n)))$d, 9L)
})

test_that("cutoffs pass through the table and grow with the search", {
  at <- match(12, noise_table$dimensions)
  n <- noise_table$rows_per_dimension[[4L]] * (12 + 3)
  expect_equal(noise_cutoffs(n, 12, list())[[1L]], noise_table$first[at, 4L])
  expect_equal(noise_cutoffs(n, 14, list())[[3L]], noise_table$later[at, 4L])
  expect_true(all(
    noise_cutoffs(n, 12, list(effort = 10)) > noise_cutoffs(n, 12, list())
  ))
  far <- noise_cutoffs(1e7, 500, list())
  expect_true(all(is.finite(far) & far >= 0))
})
