# The d best vectors of one width, from the m by m generalised eigenproblem.
plain_kernel_vectors <- function(y, centres, metric, d) {
  n <- nrow(y)
  terms <- apply(centres, 1, function(centre) {
    apart <- sweep(y, 2, centre)
    pull <- apart %*% metric
    exp(-rowSums(pull * apart) / 2) * (-pull - y)
  })
  variable <- rep(seq_len(ncol(y)), each = n)
  signal <- rowsum(terms, variable) / n
  noise <- crossprod(terms - signal[variable, ]) / n
  diag(noise) <- diag(noise) + 1e-5 * mean(diag(noise))
  weights <- Re(eigen(solve(noise, crossprod(signal)))$vectors[, seq_len(d)])
  error <- sqrt(colSums(weights * (noise %*% weights)) / n)
  sweep(signal %*% weights, 2, error, "/")
}

test_that("two rounds agree with a plain version", {
  set.seed(1)
  y <- small_white(4200)
  centres <- y[(2 * 1:12 - 1) * 4200 / 24 + 1, ]
  metric <- diag(4)
  for (round in 1:2) {
    pooled <- eigen(tcrossprod(cbind(
      plain_kernel_vectors(y, centres, metric / (4 * 0.25), 2),
      plain_kernel_vectors(y, centres, metric / (4 * 1), 2)
    )))
    weights <- replace(pooled$values, 1:2, mean(pooled$values[1:2]))
    metric <- pooled$vectors %*% (4 * proportions(weights) * t(pooled$vectors))
  }
  fit <- raw_fit("imak", y, 2, kernels = 12, widths = c(0.25, 1), max_iter = 2)
  expect_equal(fit$details$eigenvalues, pooled$values, tolerance = 1e-6)
  expect_same_span(fit$basis, pooled$vectors[, 1:2], 1e-6)
})
