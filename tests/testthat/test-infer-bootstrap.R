test_that("the bootstrap agrees with the theory", {
  set.seed(1)
  fit <- ngca(ngca_sim("mixture", 1000, 4)$x, 2, "chf")
  ratio <- diag(vcov(fit, "bootstrap", axes = FALSE)) /
    diag(vcov(fit, "model", axes = FALSE))
  expect_true(all(abs(log(ratio)) < 0.5))
})

test_that("the bootstrap serves every method", {
  set.seed(2)
  sim <- ngca_sim("exponential", 200, 3)
  for (method in names(estimators())) {
    fit <- ngca(sim$x, 2, method)
    errors <- sqrt(diag(vcov(fit, "bootstrap", replicates = 20)))
    gap <- c(coef(fit) - projected_coefficients(fit, sim$x, sim$basis))
    expect_true(all(errors > 0))
    expect_lt(sqrt(sum(gap^2) / sum(errors^2)), 4)
  }
})
