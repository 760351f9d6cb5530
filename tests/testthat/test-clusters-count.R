test_that("one population is one group", {
  set.seed(1)
  samples <- list(
    gaussian_rows(60, 3), gaussian_rows(400, 8), matrix(runif(800), 400),
    gaussian_rows(300, 4) / sqrt(rchisq(300, 4) / 4),
    matrix(rgamma(1500, 4), 500), matrix(rpois(600, 2), 200),
    cbind(gaussian_rows(200, 2), rbinom(200, 1, 0.5)),
    gaussian_rows(40, 4)[rep(1:40, 5), ]
  )
  for (x in samples) expect_identical(ngca_clusters(x)$k, 1L)
  expect_false(ngca_clusters(samples[[1]], 2)$support$distinct)
})

test_that("clear groups are counted", {
  set.seed(2)
  for (sizes in list(c(200, 20), rep(60, 5))) {
    expect_identical(ngca_clusters(lined_groups(sizes)$x)$k, length(sizes))
  }
  grid <- 9 * as.matrix(expand.grid(1:4, 1:3))[rep(1:12, 40), ] + rnorm(960)
  expect_identical(ngca_clusters(grid)$k, 12L)
  expect_identical(ngca_clusters(faithful)$k, 2L)
})

test_that("a dip makes overlapping groups distinct in a large sample", {
  set.seed(3)
  support <- ngca_clusters(lined_groups(c(1500, 1500), 2, 3.2)$x, 2)$support
  expect_lt(support$gain, support$overlap)
  expect_true(support$distinct)
})

test_that("the chosen fit is the fit with that k given", {
  chosen <- ngca_clusters(iris[1:4], c(4, 2, 3))
  expect_identical(chosen$support$k, 2:4)
  expect_equal(chosen$probabilities, ngca_clusters(iris[1:4], 3)$probabilities)
})
