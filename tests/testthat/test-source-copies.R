noise <- function(n, p = 4) matrix(rnorm(n * p), n)

test_that("copies of Gaussian rows are not signal, however they came", {
  set.seed(1)
  repeats <- list(
    resample = function(n) sample(n, replace = TRUE),
    join = function(n) rep(seq_len(n), 1 + rgeom(n, 0.3)),
    pasted = function(n) c(seq_len(n), rep(1, n / 10)),
    some = function(n) c(seq_len(n), rep(seq_len(n / 20), 10))
  )
  for (rows in repeats) {
    found <- c(
      replicate(8, ngca(noise(400)[rows(400), ])$d),
      ngca(round(noise(400), 2)[rows(400), ])$d,
      ngca(noise(400)[rows(400), ], method = "chf")$d,
      ngca(noise(200, 30)[rows(200), ], sparse = TRUE)$d,
      ngca(noise(4e4)[rows(4e4), ])$d
    )
    expect_lte(sum(found > 0), 1)
  }
})

test_that("copies are found across shards, and on every kernel variant", {
  set.seed(2)
  for (n in c(501, 30001)) {
    x <- noise(n)
    for (variant in kernel_variants()) {
      fit <- with_kernels(variant, {
        ngca_shards(list(1:n, n:1, sample(n)), function(rows) x[rows, ])
      })
      expect_identical(fit$d, 0L)
      expect_equal(c(fit$n_distinct, fit$size), c(n, n))
    }
  }
})

test_that("copies keep their weight, and errors count them as one row", {
  set.seed(3)
  x <- ngca_sim("mixture", 600, 5)$x
  counts <- sample(1:4, 600, TRUE)
  joined <- x[rep(1:600, counts), ]
  for (method in c("efficient", "chf")) {
    fit <- ngca(joined, 2, method)
    expect_white(predict(fit))
    expect_equal(fit$size, sum(counts)^2 / sum(counts^2))
    ratio <- sum(diag(vcov(fit))) / sum(diag(vcov(ngca(x, 2, method))))
    expect_equal(ratio, 600 / fit$size, tolerance = 0.2)
  }
  expect_match(printed(fit), "only the 600 distinct rows")
  expect_equal(
    ngca_test(joined, coef(fit))$p.value, ngca_test(x, coef(fit))$p.value,
    tolerance = 1e-3
  )
})

test_that("the bootstrap draws a row with its copies", {
  x <- plain_data(300)
  spread <- function(x) {
    set.seed(4)
    diag(vcov(ngca(x, 2), type = "bootstrap", replicates = 20))
  }
  expect_equal(spread(x[rep(1:300, each = 5), ]), spread(x), tolerance = 0.05)
})

test_that("rows that tie by chance or mirror each other stay separate", {
  set.seed(5)
  half <- noise(200)
  factors <- replicate(3, sample(letters[1:4], 2000, TRUE))
  tables <- list(
    binary = matrix(rbinom(8000, 1, 0.3), 1000), rounded = round(noise(3000)),
    fine = round(8 * noise(3e4, 3)), single = round(noise(5000, 1), 1),
    dummies = model.matrix(~., as.data.frame(factors))[, -1], iris = iris[1:4],
    zeros = rbind(noise(300), matrix(0, 100, 4)), mirror = rbind(half, -half)
  )
  for (name in names(tables)) {
    fit <- ngca(tables[[name]], 0)
    expect_equal(fit$n_distinct, nobs(fit), label = name)
  }
})
