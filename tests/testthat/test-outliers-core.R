test_that("a lone row gets the p-value of Wilks' test", {
  set.seed(1)
  n <- 60
  x <- gaussian_rows(n, 3)
  for (far in c(3.2, 6)) {
    x[1, ] <- c(far, far / 2, 0)
    wilks <- det((n - 2) * cov(x[-1, ])) / det((n - 1) * cov(x))
    p <- pbeta(wilks, (n - 4) / 2, 3 / 2)
    expect_equal(outlier_scores(x)[1], qnorm(p / 2) / qnorm(0.5 / n))
    expect_true(1 %in% flagged(x, level = min(1.01 * n * p, 0.5)))
    expect_false(1 %in% flagged(x, level = 0.99 * n * p))
  }
})

test_that("a new row gets the p-value of Hotelling's test", {
  set.seed(2)
  x <- gaussian_rows(40, 4)
  new <- c(4, -3, 2, 0)
  t2 <- 40 / 41 * mahalanobis(new, colMeans(x), cov(x))
  p <- pf(t2 * 36 / (4 * 39), 4, 36, lower.tail = FALSE)
  expect_equal(outlier_scores(x, new), qnorm(p / 2) / qnorm(0.5 / 40))
})

test_that("the level is the chance of any flag in a Gaussian sample", {
  set.seed(3)
  sizes <- list(c(50, 1), c(50, 3), c(50, 20), c(300, 5))
  any_flag <- vapply(rep(sizes, 75), function(size) {
    odd <- ngca_outliers(gaussian_rows(size[1], size[2]), level = 0.2)
    any(odd$outlier)
  }, NA)
  expect_gt(mean(any_flag), 0.11)
  expect_lt(mean(any_flag), 0.26)
})

test_that("the Gaussian mean excess matches an integral", {
  white <- list(n = 30, rank = 4)
  start <- distance_quantile(0.1, white, TRUE)
  survival <- function(d) exp(gaussian_log_p(d, white, TRUE))
  expect_equal(survival(start), 0.1)
  expect_equal(
    gaussian_excess(start, white), integrate(survival, start, Inf)$value / 0.1,
    tolerance = 1e-5
  )
})

test_that("a long tail is not flagged wholesale, but a row beyond it is", {
  set.seed(4)
  for (draw in list(rexp, rlnorm, function(n) rt(n, 3))) {
    x <- matrix(draw(5000), 1000)
    x[1, 2] <- 200
    found <- flagged(x %*% gaussian_rows(5, 5))
    expect_true(1 %in% found)
    expect_lt(length(found), 30)
  }
})

test_that("a wild value does not hide a milder one", {
  set.seed(5)
  for (wild in c(1e3, 1e9, 1e300)) {
    x <- gaussian_rows(200, 4)
    x[1:2, 1] <- c(wild, 9)
    expect_identical(setdiff(1:2, flagged(x)), integer())
    expect_lt(length(flagged(x)), 4)
    x[1, ] <- wild
    expect_identical(setdiff(1:2, flagged(x)), integer())
    expect_identical(flagged(x[-1, ], x[c(3, 1), ]), 2L)
  }
})

test_that("a row that breaks an exact relation is flagged", {
  set.seed(6)
  x <- gaussian_rows(200, 3)
  x <- cbind(x, rowSums(x))
  x[9, 4] <- x[9, 4] + 0.01
  expect_identical(flagged(x), 9L)
})
