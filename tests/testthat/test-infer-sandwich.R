test_that("the sandwich agrees with the model when the model holds", {
  set.seed(1)
  sim <- ngca_sim("no_kurtosis", 4000, 4)
  fits <- list(
    ngca(sim$x, 2), ngca(sim$x, 2, "chf"),
    ngca(sim$x, 2, "chf", center = sim$center, cov = crossprod(sim$mixing))
  )
  for (fit in fits) {
    ratio <- solve(ngca_acov(fit), 4000 * crossprod(sandwich_root(fit)))
    expect_true(all(abs(log(Re(eigen(ratio)$values))) < 0.6))
  }
})

test_that("a row's influence matches the change when it is left out", {
  set.seed(2)
  x <- dependent_rest(1500, 2)
  fit <- ngca(x, 1, "chf", start = c(1, 0, 0), tol = 1e-10)
  y <- fit$sample
  parts <- chf_equations(fit, y)
  rows <- 1:20
  moved <- sapply(rows, function(i) {
    tilt_between(fit$basis, refit_rows(fit, y[-i, ], fit$basis)$basis)
  })
  expect_equal(1500 * moved, 1500 * t(parts$root[rows, ]), tolerance = 0.05)
})

test_that("axes that are pure noise get wide errors", {
  set.seed(4)
  fit <- ngca(cbind(rexp(500), matrix(rnorm(2500), 500)), 4)
  spread <- eigen(tilt_errors(fit, "sandwich", 20L)$factor)$values
  expect_lt(min(spread), 0.01)
  expect_gt(max(spread), 0.05)
})

test_that("the sandwich stays valid when the rest depends on the signal", {
  set.seed(3)
  for (method in c("efficient", "chf")) {
    scores <- replicate(80, {
      x <- dependent_rest(1000)
      fit <- ngca(x, 1, method, start = c(1, 0, 0, 0))
      coef(fit)[-1] / sqrt(diag(vcov(fit, "sandwich")))[-1]
    })
    expect_lt(abs(mean(abs(scores) < qnorm(0.95)) - 0.9), 0.07)
  }
})

test_that("the blocks are those of the whole covariance", {
  set.seed(5)
  for (size in list(c(1, 1, 1), c(3, 2, 5), c(4, 3, 70))) {
    root <- gaussian_matrix(37, size[[1]] * size[[2]])
    loadings <- gaussian_matrix(size[[3]], size[[1]])
    blocks <- variable_covariances(list(root = root), loadings)
    for (j in unique(c(1, size[[3]]))) {
      map <- kronecker(diag(size[[2]]), loadings[j, ])
      expect_equal(c(blocks[j, , ]), c(crossprod(root %*% map)))
    }
  }
})

test_that("the score's sandwich is that of direct sums", {
  set.seed(6)
  fit <- ngca(dependent_rest(800), 1, start = c(1, 0, 0, 0))
  y <- fit$sample
  v <- drop(y %*% fit$frame)
  z <- y %*% complement(fit$basis)
  h <- drop(score_values(fit$score, cbind(v))$value)
  bent <- z * drop(score_jacobians(fit$score, cbind(v)))
  influence <- z * h - outer(v, colMeans(bent)) -
    outer(v^2 / 2, colMeans(v * bent))
  expect_equal(
    score_equations(fit, y)$root,
    centred(influence) %*% solve(crossprod(z, bent)),
    tolerance = 1e-5
  )
})

test_that("a large fit whose rest is not Gaussian gets the sandwich", {
  set.seed(7)
  x <- cbind(matrix(rgamma(3000 * 20, 4), 3000), gaussian_matrix(3000, 55))
  x[, 21:75] <- x[, 21:75] * sqrt(0.5 + (x[, 1] > 4))
  fit <- ngca(x, start = diag(75)[, 1:20])
  overview <- summary(fit)
  expect_identical(overview$type, "sandwich")
  ratios <- (coef(fit) / overview$std_errors)[21:75, ]
  expect_equal(mean(ratios^2), 1, tolerance = 0.35)
  expect_identical(ngca_region(fit, type = "wald")$covariance, "sandwich")
})

test_that("the sandwich takes more rows when few carry it", {
  set.seed(8)
  x <- cbind(rnorm(6e4) + 8 * (runif(6e4) < 0.005), gaussian_matrix(6e4, 2))
  expect_gt(nrow(sandwich_root(ngca(x, 1))), 6000)
  expect_identical(nrow(sandwich_root(ngca(x, 1, keep_data = FALSE))), 4000L)
})
