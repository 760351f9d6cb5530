test_that("a fit without its rows scores new ones from its sample", {
  x <- mistyped()
  fit <- ngca(x, 2, keep_data = FALSE)
  expect_error(ngca_outliers(fit), class = "ngca_no_data")
  expect_equal(outlier_scores(fit, x), outlier_scores(x), tolerance = 1e-4)
  expect_identical(rownames(ngca_outliers(fit, x[5:6, ])), c("r5", "r6"))
  set.seed(2)
  tall <- with_group(25000, 4, 250, 10)
  fit <- ngca(tall, keep_data = FALSE)
  expect_identical(flagged(fit, tall[1:1000, ]), 1:250)
})

test_that("wide fits are examined inside their span", {
  set.seed(3)
  x <- gaussian_rows(150, 200)
  x[1:8, 5] <- x[1:8, 5] + 30
  for (keep in c(TRUE, FALSE)) {
    odd <- ngca_outliers(ngca(x, rank = 4, keep_data = keep), x)
    expect_identical(which(odd$outlier), 1:8)
    odd <- ngca_outliers(ngca(x, sparse = TRUE, keep_data = keep), x)
    expect_identical(which(odd$outlier), 1:8)
    expect_identical(odd$variables[1], "5")
  }
  expect_identical(flagged(ngca(x, 0, sparse = TRUE)), 1:8)
  blind <- ngca(x, 0, sparse = TRUE, keep_data = FALSE)
  expect_error(ngca_outliers(blind, x), class = "ngca_no_data")
})

test_that("fits of shards and of copied rows score new rows", {
  x <- mistyped()
  fit <- ngca_shards(list(1:100, 101:300), function(rows) x[rows, ], d = 1)
  expect_identical(flagged(fit, x), 7L)
  copied <- x[c(1:300, 101:300), ]
  fit <- ngca(copied, 1, keep_data = FALSE)
  expect_equal(
    outlier_scores(fit, x), outlier_scores(copied, x),
    tolerance = 1e-4
  )
})
