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

test_that("wide noise has the components of svd(), with or without weights", {
  set.seed(7)
  for (size in list(c(330, 700), c(400, 330), c(1300, 610))) {
    n <- size[[1]]
    x <- matrix(rnorm(prod(size), 1000), n)
    for (weights in list(rep(1, n), runif(n))) {
      shares <- weights / sum(weights)
      white <- whiten_source(matrix_source(x, weights, 2L), rank = 3)
      expect_equal(white$center, colSums(x * shares))
      centred <- sweep(x, 2, white$center) * sqrt(shares)
      square <- if (n < ncol(x)) row_gram(centred, 1L)
      if (is.null(square)) square <- cross_product(centred)
      values <- eigen(square, TRUE, TRUE)$values
      expect_equal(rowSums(white$inverse_whitener^2), values[1:3])
      expect_equal(white$total_sd^2, sum(values))
      scores <- centred %*% white$whitener
      expect_equal(crossprod(scores), diag(3))
      expect_equal(crossprod(scores, centred), white$inverse_whitener)
    }
  }
})

test_that("a wide fit with covariates is the fit of the residuals", {
  set.seed(8)
  z <- rnorm(120)
  x <- factor_data(120, 700)$x + outer(z, rnorm(700))
  adjusted <- ngca(x, 1, rank = 3, adjust = data.frame(z))
  plain <- ngca(residuals(lm(x ~ z)), 1, rank = 3)
  expect_same_scores(predict(adjusted), predict(plain), 1e-3)
})

test_that("many collinear columns are whitened inside their span", {
  set.seed(9)
  x <- matrix(rnorm(700 * 600), 700)
  x <- cbind(x, x[, 1:9] + x[, 2:10], x[, 1] + 1e-7 * rnorm(700))
  expect_message(y <- whiten_data(x)$y, "rank 601, not 610")
  expect_lt(max(abs(cross_product(y) / 700 - diag(601))), 1e-6)
})
