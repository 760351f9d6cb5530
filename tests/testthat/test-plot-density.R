test_that("the groups' densities are close to the truth and add up to one", {
  set.seed(1)
  index <- rep(1:2, c(2e4, 6e4))
  found <- group_densities(rnorm(8e4, c(-2, 1)[index], 0.5), index)
  truth <- cbind(dnorm(found$x, -2, 0.5) / 4, dnorm(found$x, 1, 0.5) * 3 / 4)
  expect_lt(max(abs(found$y - truth)), 0.02)
  expect_equal(colSums(found$y) * diff(found$x[1:2]), c(1, 3) / 4)
})

test_that("fine structure is kept and chance bumps are not", {
  peaks <- function(values) {
    y <- group_densities(values, rep(1L, length(values)))$y[, 1]
    sum(diff(sign(diff(y))) < 0 & y[-c(1, length(y))] > max(y) / 10)
  }
  set.seed(2)
  expect_equal(peaks(rep(1:12, 30) + rnorm(360, sd = 0.1)), 12)
  expect_equal(median(replicate(9, peaks(rnorm(500)))), 1)
})
