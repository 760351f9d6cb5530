factor_data <- function(n, p) {
  factors <- cbind(rexp(n), rnorm(n), rnorm(n))
  noise <- matrix(rnorm(n * p, sd = 0.1), n)
  list(x = factors %*% matrix(rnorm(3 * p), 3) + noise + 50, signal = factors)
}

test_that("rank = k is the fit of the first k principal components", {
  set.seed(6)
  for (p in c(10, 199, 200, 600)) {
    data <- factor_data(200, p)
    pca <- prcomp(data$x, rank. = 4)
    fit <- ngca(data$x, 1, rank = 4)
    expect_same_scores(predict(fit), predict(ngca(pca$x, 1)))
    expect_lt(unexplained(data$signal[, 1], predict(fit)), 0.05)
    new <- factor_data(3, p)$x
    expect_same_scores(
      predict(fit, new), predict(ngca(pca$x, 1), predict(pca, new))
    )
    expect_equal(fitted(fit) + residuals(fit), data$x)
  }
})

test_that("narrow components are still exactly white", {
  x <- plain_data() %*% (10^-(0:4 * 1.5) * qr.Q(qr(matrix(rnorm(25), 5))))
  expect_white(predict(ngca(x, 5, rank = 5)))
})

test_that("rank is checked against the data", {
  x <- plain_data()
  expect_error(ngca(x, 1, rank = 6), "`rank` must be .* from 1 to 5")
  expect_error(ngca(x, 3, rank = 2), "`d` must be .* from 0 to 2")
  expect_error(ngca(cbind(x, x), 1, rank = 7), "at most 5")
  expect_equal(coef(ngca(cbind(x, k = 2), 1, rank = 4))["k", ], 0)
})
