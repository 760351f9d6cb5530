test_that("the quick checks keep their level beside a heavy-tailed signal", {
  set.seed(1)
  log_p <- replicate(300, {
    rest_checks(cbind(rt(300, 3), matrix(rnorm(1200), 300)), diag(1, 5, 1))
  })
  expect_true(all(abs(rowMeans(log_p < log(0.1)) - 0.1) < 0.06))
})

test_that("each check sees its own kind of departure", {
  set.seed(2)
  n <- 1000
  v <- runif(n, -2, 2)
  z <- matrix(rnorm(n * 3), n)
  rests <- list(
    skewness = cbind(rexp(n), z[, -1]),
    kurtosis = cbind(runif(n), z[, -1]),
    tails = z * sqrt(rexp(n)),
    mean = z + v^2 / 2,
    spread = z * exp(v / 4),
    correlation = cbind(z[, 1] + v * z[, 2] / 2, z[, -1])
  )
  for (check in names(rests)) {
    log_p <- rest_checks(cbind(v, rests[[check]]), diag(1, 4, 1))
    expect_lt(log_p[[check]], log(1e-3))
  }
})
