contrast <- function(u) {
  sum(vapply(c(0.8, 1.6, 2.4), function(t) {
    gaps <- Mod(colMeans(exp(1i * t * u)) - exp(-t^2 / 2))
    sum(gaps^2) / (1 - exp(-t^2) * (1 + t^2 + t^4 / 2))
  }, 0))
}

test_that("the axes maximise the documented contrast, with every kernel", {
  x <- plain_data(501)[, 1:2] %*% matrix(c(2, 1, -1, 1), 2)
  for (variant in ngca:::kernel_variants()) {
    u <- ngca:::with_kernels(variant, predict(ngca(x, 2)))
    turned <- vapply(c(-1e-3, 1e-3, 1:30 / 20), function(a) {
      contrast(u %*% matrix(c(cos(a), sin(a), -sin(a), cos(a)), 2))
    }, 0)
    expect_gt(contrast(u), max(turned))
  }
})

test_that("independent sources come apart, in order and skewed right", {
  set.seed(4)
  n <- 3000
  sources <- cbind(-rchisq(n, 1), rbeta(n, 0.5, 0.5), rgamma(n, 3), rt(n, 6))
  mixed <- function() sources %*% matrix(rnorm(16), 4)
  fit <- ngca(mixed(), 4)
  u <- predict(fit)
  expect_gt(min(abs(diag(cor(u, sources)))), 0.98)
  expect_false(is.unsorted(-fit$negentropy))
  expect_true(all(colMeans(u^3) > 0))
  for (run in 1:5) expect_same_scores(predict(ngca(mixed(), 4)), u)
})

test_that("exactly symmetric data have settled signs", {
  half <- scale(plain_data()[, c("a", "b")])
  x <- rbind(half, -half)
  rows <- sample(1000)
  expect_same_scores(quiet_scores(x[rows, 2:1], 2), quiet_scores(x, 2)[rows, ])
})
