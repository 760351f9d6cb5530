test_that("the species of iris and the kinds of crab are found", {
  fit <- ngca_clusters(iris[1:4])
  expect_identical(fit$k, 3L)
  expect_gt(agreement(fit$cluster, iris$Species), 0.95)
  expect_identical(unname(fit$sizes), sort(tabulate(fit$cluster), TRUE))
  expect_equal(rowSums(fit$probabilities), rep(1, 150))
  expect_identical(max.col(fit$probabilities), fit$cluster)

  crabs <- package_data("crabs", "MASS")
  fit <- ngca_clusters(log(crabs[4:8]), 4)
  expect_gt(agreement(fit$cluster, paste(crabs$sp, crabs$sex)), 0.9)
})

test_that("units, orders and threads do not matter, and no seed is used", {
  for (seed in 1:4) {
    set.seed(seed)
    x <- lined_groups(c(50, 40, 30), 5, 4)$x %*% gaussian_rows(5, 5)
    if (seed > 2) x <- round(x)
    rows <- sample(120)
    units <- c(1e-150, -3, 1e150, 0.7, -1e4)
    other <- t((t(x[rows, sample(5)]) + 100) * units)
    state <- .Random.seed
    fit <- ngca_clusters(x, 3, threads = 1)
    again <- ngca_clusters(other, 3, threads = 2)
    expect_identical(.Random.seed, state)
    expect_identical(again$cluster, fit$cluster[rows])
    expect_equal(predict(again), predict(fit)[rows, ], tolerance = 1e-6)
  }
})

test_that("a formula gives the fit of its terms", {
  fit <- ngca_clusters(~ eruptions + log(waiting), faithful, 2, waiting > 45)
  rows <- faithful[faithful$waiting > 45, ]
  plain <- ngca_clusters(cbind(rows$eruptions, log(rows$waiting)), 2)
  expect_identical(unname(fit$cluster), plain$cluster)
  expect_identical(predict(fit, rows, "cluster"), fit$cluster)
  expect_identical(update(fit, k = 3)$k, 3L)
})

test_that("missing rows are dropped or padded as by lm()", {
  x <- iris[1:4]
  x[c(2, 60), 1] <- NA
  omitted <- ngca_clusters(x, 3)
  padded <- ngca_clusters(x, 3, na.action = na.exclude)
  expect_identical(names(omitted$cluster), rownames(x)[-c(2, 60)])
  expect_identical(unname(padded$cluster[-c(2, 60)]), unname(omitted$cluster))
  for (part in list(padded$probabilities, predict(padded), fitted(padded))) {
    expect_identical(unname(which(is.na(part[, 1]))), c(2L, 60L))
  }
  expect_identical(nobs(padded), 148L)
  expect_error(ngca_clusters(x, 3, na.action = na.fail), "missing")
})

test_that("bad arguments are refused by name", {
  x <- iris[1:4]
  for (k in list(0, 2.5, NA, "3", numeric(), -1:2)) {
    expect_error(ngca_clusters(x, k), "`k` must be", class = "ngca_error")
  }
  for (name in c("weights", "id", "serial", "adjust", "centers")) {
    extra <- setNames(list(1), name)
    expect_error(do.call(ngca_clusters, c(list(x), extra)), name)
  }
  expect_error(ngca_clusters(~., x, weights = unknown), "weights")
  expect_error(ngca_clusters(x, 51), "at most 50")
  expect_error(ngca_clusters(iris), "Species", class = "ngca_bad_columns")
  expect_error(ngca_clusters(Sepal.Width ~ ., x), "no response")
  expect_error(ngca_clusters(x[1:2, ]), "at least 3 rows")
  expect_error(ngca_clusters(matrix(1, 9, 2)), "constant")
  expect_error(
    ngca_clusters(x[rep(1:3, 9), ], 4), "only 3 distinct rows",
    class = "ngca_too_many_groups"
  )
})
