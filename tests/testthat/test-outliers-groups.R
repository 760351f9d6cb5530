test_that("a tight group that masks itself is flagged", {
  set.seed(1)
  for (case in list(c(60, 5, 8), c(500, 30, 25), c(5000, 10, 400))) {
    x <- with_group(case[1], case[2], case[3], 9, sd = 0.1)
    group <- seq_len(case[3])
    plain <- mahalanobis(x, colMeans(x), cov(x))
    expect_lt(max(plain[group]), qchisq(1 - 0.05 / case[1], case[2]))
    found <- flagged(x)
    expect_true(all(group %in% found))
    expect_lt(length(found), case[3] + 2)
  }
})

test_that("several groups are found, and new rows that join one", {
  set.seed(2)
  x <- clustered_rows(c(20, 30, 15, 935), 8, 14)
  expect_identical(flagged(x), 1:65)
  expect_identical(flagged(x, x[c(1, 100, 30), ] + 0.1), c(1L, 3L))
})

test_that("the clusters of a population are not flagged", {
  set.seed(3)
  for (sizes in list(c(300, 300), c(480, 120), c(360, 180, 60), rep(60, 10))) {
    expect_lt(length(flagged(clustered_rows(sizes, 12, 12))), 4)
  }
  expect_length(flagged(iris[1:4]), 0)
  expect_length(flagged(faithful), 0)
})

test_that("a split has the moments of its two sides", {
  set.seed(4)
  y <- scale(with_group(200, 3, 12, 10), scale = FALSE)
  y <- y %*% solve(chol(crossprod(y) / 200))
  split <- .Call(C_best_splits, y, t(y[1, , drop = FALSE]), diag(0, 3), 4)
  u <- drop(y %*% split$directions)
  rest <- u[-(1:12)]
  expect_equal(
    unlist(split[c("size", "mean", "sd", "last", "first")]),
    c(12, mean(rest), sd(rest), max(rest), min(u[1:12])),
    ignore_attr = TRUE
  )
  expect_equal(split$explained, summary(lm(1:200 <= 12 ~ y))$r.squared)
})
