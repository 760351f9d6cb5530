test_that("ties are spread over the gap beside them", {
  set.seed(1)
  expect_identical(tie_variance(rnorm(50)), 0)
  expect_equal(tie_variance(round(3 * rnorm(1e4))), 1 / 12, tolerance = 0.01)
  expect_equal(tie_variance(rep(c(0, 6), c(900, 100))), 3, tolerance = 0.01)
})

test_that("no group collapses onto tied values", {
  set.seed(2)
  case <- lined_groups(c(150, 150), apart = 5)
  tied <- list(
    rbinom(300, 1, 0.5), rbinom(300, 1, 0.05), sample(3, 300, TRUE),
    rexp(300) * rbinom(300, 1, 0.5)
  )
  for (column in tied) {
    fit <- ngca_clusters(cbind(case$x, column), 2)
    expect_gt(agreement(fit$cluster, case$group), 0.97)
  }
})

test_that("constant and collinear columns are reported and do no harm", {
  set.seed(3)
  case <- lined_groups(c(60, 50))
  expect_message(
    fit <- ngca_clusters(cbind(case$x, one = 0.1), 2), "`one`",
    class = "ngca_constant"
  )
  expect_equal(coef(fit), rbind(coef(ngca_clusters(case$x, 2)), one = 0))
  expect_message(
    fit <- ngca_clusters(cbind(case$x, case$x[, 1] - case$x[, 2]), 2), "rank 4",
    class = "ngca_collinear"
  )
  expect_identical(agreement(fit$cluster, case$group), 1)
})

test_that("wide data are fitted in their leading components", {
  set.seed(4)
  for (size in list(c(40, 300), c(210, 220), c(230, 205))) {
    z <- scale(gaussian_rows(size[1], size[2]), scale = FALSE)
    axes <- principal_axes(z, 5L)
    expected <- svd(z, 0, 5)
    expect_equal(axes$values, expected$d[1:5]^2 / size[1])
    expect_equal(abs(crossprod(axes$vectors, expected$v)), diag(5))
  }
  x <- gaussian_rows(40, 300)
  x[1:15, 1:40] <- x[1:15, 1:40] + 3
  expect_identical(expect_silent(ngca_clusters(x))$cluster, rep(2:1, c(15, 25)))
})
