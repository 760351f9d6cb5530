test_that("Wilks's lambda and its p-value match anova()", {
  set.seed(1)
  for (size in list(c(1, 3), c(2, 2), c(2, 5), c(3, 4))) {
    d <- size[[1]]
    y <- cbind(matrix(rexp(60 * d), 60), matrix(rnorm(60 * size[[2]]), 60))
    signal <- signal_design(y[, 1:d, drop = FALSE], 1L)
    v <- y[signal$order, 1:d]
    z <- y[signal$order, -(1:d)]
    table <- anova(lm(z ~ signal$design), lm(z ~ v), test = "Wilks")
    got <- ngca_test(y, diag(1, sum(size), d))
    expect_equal(unname(got$statistic), table$Wilks[[2]])
    expect_equal(got$parts[["tilt"]], table[["Pr(>F)"]][[2]])
  }
})

test_that("the score is chosen from the candidate's coordinates alone", {
  set.seed(2)
  x <- ngca_sim("super_sub", 200, 2)$signal
  spans <- lapply(1:2, function(i) {
    signal <- signal_design(x %*% matrix(rnorm(4), 2) + i, 1L)
    signal$design[order(signal$order), ]
  })
  expect_lt(subspace_dist(spans[[1]], spans[[2]])$arc, 1e-3)
})

test_that("p-values are uniform at 40 rows", {
  set.seed(3)
  p_values <- replicate(400, {
    sim <- ngca_sim("exponential", 40, 5)
    ngca_test(sim$x, sim$basis)$p.value
  })
  expect_gt(ks.test(p_values, "punif")$p.value, 0.01)
  expect_lt(mean(p_values < 0.05), 0.08)
})

test_that("tilted, partial and pure-noise subspaces are rejected", {
  set.seed(4)
  for (signal in c("mixture", "sub", "no_kurtosis", "gamma")) {
    sim <- ngca_sim(signal, 1000, 6)
    axes <- solve(sim$mixing)
    wrong <- list(
      tilted_basis(sim, 0.35), axes[, 1], axes[, c(1, 3)], axes[, 3:4]
    )
    for (basis in wrong) expect_lt(ngca_test(sim$x, basis)$p.value, 0.01)
  }
})

test_that("the test is affine invariant and uses no random numbers", {
  set.seed(5)
  sim <- ngca_sim("ring", 300, 4)
  change <- matrix(rnorm(16), 4)
  shuffled <- unname(sim$x[sample(300), ] %*% change)
  seed <- .Random.seed
  result <- ngca_test(sim$x, sim$basis)
  expect_s3_class(result, "htest")
  expect_equal(
    ngca_test(shuffled, solve(change, unname(sim$basis)))$p.value,
    result$p.value,
    tolerance = 1e-3
  )
  expect_equal(
    ngca_test(ngca(sim$x, 1), sim$basis)$p.value, result$p.value,
    tolerance = 1e-3
  )
  expect_identical(.Random.seed, seed)
})

test_that("the test copes with extreme subspaces and refuses tiny samples", {
  set.seed(6)
  x <- cbind(rbinom(200, 1, 0.5), rnorm(200), rnorm(200))
  expect_identical(ngca_test(x, diag(3))$p.value, 1)
  expect_lt(ngca_test(x, matrix(0, 3, 0))$p.value, 1e-6)
  expect_gt(ngca_test(x, c(1, 0, 0))$p.value, 0.01)
  expect_error(ngca_test(x[1:7, ], c(0, 1, 0)), "at least 8 rows")
})
