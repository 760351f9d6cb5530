test_that("every named signal is centred, white and not Gaussian", {
  set.seed(1)
  for (name in names(named_signals)) {
    s <- named_signals[[name]](1e5)
    expect_lt(max(abs(colMeans(s))), 0.015, label = name)
    expect_lt(max(abs(cov(s) - diag(2))), 0.04, label = name)
    expect_lt(shapiro.test(s[1:5000, 1])$p.value, 1e-6, label = name)
  }
})

test_that("no_kurtosis is skewed but has the Gaussian's fourth moment", {
  set.seed(2)
  s <- named_signals$no_kurtosis(2e5)
  expect_equal(mean(s^4), 3, tolerance = 0.02)
  expect_gt(mean(s^3), 0.8)
})
