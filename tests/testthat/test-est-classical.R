test_that("every method finds a mixed signal, with no random numbers", {
  set.seed(1)
  sim <- ngca_sim("mixture", 800, 5)
  seed <- .Random.seed
  for (method in classical_methods) {
    fit <- ngca(sim$x, 2, method)
    expect_lt(mean_sine_error(sim, fit), 0.01)
    expect_true(fit$converged)
  }
  expect_identical(.Random.seed, seed)
})

test_that("mixing, row order, threads and kernels do not change the scores", {
  set.seed(2)
  x <- ngca_sim("exponential", 301, 4)$x
  rows <- sample(301)
  moved <- (x %*% matrix(rnorm(16), 4) + 100)[rows, ]
  for (method in classical_methods) {
    fit <- ngca(x, 2, method, threads = 1)
    expect_identical(coef(ngca(x, 2, method, threads = 2)), coef(fit))
    expect_equal(
      predict(ngca(moved, 2, method)), predict(fit)[rows, ],
      tolerance = 1e-4
    )
    for (variant in kernel_variants()) {
      other <- with_kernels(variant, ngca(x, 2, method))
      expect_same_span(other, fit, 0.02)
    }
  }
})

test_that("any small shape gives white scores", {
  set.seed(3)
  for (case in 1:6) {
    p <- sample(2:5, 1)
    n <- p + sample(c(2, 10, 70), 1)
    d <- sample(p - 1, 1)
    x <- matrix(round(rexp(n * p), 2), n)
    x[1, ] <- x[1, ] * 10^sample(0:5, 1)
    for (method in classical_methods) {
      scores <- predict(suppressWarnings(ngca(x, d, method)))
      expect_equal(unname(crossprod(scores)) / n, diag(d), tolerance = 1e-6)
    }
  }
})

test_that("a start is used, and the fit can start another method", {
  set.seed(4)
  sim <- ngca_sim("mixture", 500, 6)
  for (method in classical_methods) {
    fit <- ngca(sim$x, method = method, start = sim$basis, max_iter = 1) |>
      suppressWarnings()
    expect_lt(mean_sine_error(sim, fit), 0.02)
    refined <- ngca(sim$x, method = "chf", start = fit)
    expect_lt(mean_sine_error(sim, refined), 0.02)
  }
})

test_that("too few iterations warn, and bad settings are named", {
  for (method in classical_methods) {
    expect_warning(
      fit <- ngca(faithful, 1, method, max_iter = 1),
      class = "ngca_not_converged"
    )
    expect_false(fit$converged)
    for (name in names(formals(estimators()[[method]]$control))) {
      call <- c(list(faithful, 1, method), setNames(list(-1), name))
      expect_error(do.call(ngca, call), name, class = "ngca_error")
    }
  }
})

test_that("costly methods refuse many variables and name another", {
  set.seed(5)
  x <- matrix(rnorm(120 * 101), 120)
  for (method in c("cumulant", "hessian", "sngca", "sdp")) {
    expect_error(ngca(x, 1, method), "at most .*\"mipp\"")
  }
})
