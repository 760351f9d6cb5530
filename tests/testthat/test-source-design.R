set.seed(1)
x <- plain_data(600)
data <- data.frame(x, w = runif(600, 1, 4), who = rep(paste0("s", 1:100), 6))

test_that("weights have no scale, and equal ones change nothing", {
  fit <- ngca(x, 2, weights = data$w)
  moments <- cov.wt(predict(fit), data$w, method = "ML")
  expect_equal(unname(moments$cov), diag(2))
  expect_equal(unname(moments$center), c(0, 0))
  scaled <- ngca(x, 2, weights = 1e200 * data$w)
  expect_equal(confint(scaled), confint(fit), tolerance = 1e-4)
  equal <- ngca(x, 2, weights = rep(7, 600))
  expect_identical(confint(equal), confint(ngca(x, 2)))
})

test_that("whole weights give the estimate of repeated rows, by any method", {
  counts <- rep(1:3, 200)
  for (method in c("efficient", "chf", "cumulant")) {
    weighted <- ngca(x, 2, method, weights = counts)
    repeated <- ngca(x[rep(1:600, counts), ], 2, method)
    expect_lt(subspace_dist(weighted, repeated, cov(x))$arc, 0.02)
  }
})

test_that("a row of weight zero is left out, and still scored", {
  weights <- replace(data$w, 1:50, 0)
  x[1:50, 3] <- 100
  fit <- ngca(as.data.frame(x), weights = weights)
  expect_equal(coef(fit), coef(ngca(x[-(1:50), ], weights = weights[-(1:50)])))
  expect_identical(nobs(fit), 550L)
  expect_equal(predict(fit), predict(fit, x))
  expect_true(all(diag(vcov(fit, "bootstrap", replicates = 20)) > 0))
})

test_that("every interface finds the design and leaves its columns out", {
  expected <- confint(ngca(x, 2, weights = data$w, id = data$who))
  parts <- split(data, rep(1:3, each = 200))
  fits <- list(
    ngca(~., data, 2, weights = w, id = who),
    ngca(data, 2, weights = "w", id = "who"),
    ngca(data, 2, weights = data$w, id = data$who),
    ngca(data[600:1, ], 2, weights = "w", id = "who"),
    ngca_shards(parts, identity, 2, weights = "w", id = "who")
  )
  for (fit in fits) {
    expect_equal(confint(fit), expected, tolerance = 1e-3)
    expect_match(printed(fit), "from 100 subjects and are weighted")
    expect_verbs(fit, data[1:5, ])
  }
  expect_identical(ngca_dim(~., data = data, weights = w, id = who)$d, 2L)
})

test_that("the design follows `subset` and `na.action`", {
  data$w[3] <- data$who[8] <- data$a[9] <- NA
  fit <- ngca(~., data, 2, c < 1, na.exclude, weights = w, id = who)
  kept <- na.omit(data[data$c < 1, ])
  expect_equal(coef(fit), coef(ngca(kept, 2, weights = "w", id = "who")))
  expect_identical(rownames(predict(fit)), rownames(data)[data$c < 1])
  expect_error(ngca(data, id = "who", na.action = na.fail), "missing values")
})

test_that("a bad design is an error that names it", {
  bad <- list(
    replace(data$w, 1, 1e9), -data$w, replace(data$w, 2, Inf), 0 * data$w,
    1:3, data$who
  )
  for (weights in bad) {
    expect_error(ngca(x, weights = weights), "`weights`", class = "ngca_error")
  }
  expect_error(ngca(x, id = rep(1, 600)), "at least two subjects")
  expect_error(ngca(x, id = "nobody"), "`nobody` for `id`")
  expect_error(ngca(x, serial = NA), "`serial`")
  expect_error(ngca_shards(list(x), identity, weights = data$w), "name columns")
  expect_error(ngca(x, sparse = TRUE, id = data$who), "cannot allow for `id`")
  expect_error(ngca_dim(x, method = "cutoff", weights = data$w), "`weights`")
  expect_error(ngca_test(ngca(x, 2, id = data$who), diag(5)[, 1:2]), "`id`")
  expect_error(ngca_outliers(ngca(x, 2, weights = data$w)), "`weights`")
})
