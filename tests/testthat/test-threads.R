# Small jobs run on one thread whatever is asked, so these are large enough to
# be shared.

expect_same_on_two_threads <- function(x, ...) {
  fit <- function(threads) suppressWarnings(ngca(x, ..., threads = threads))
  testthat::expect_identical(coef(fit(2)), coef(fit(1)))
}

test_that("a wide search is the same on two threads", {
  set.seed(1)
  expect_same_on_two_threads(ngca_sim("t5", 2000, 25)$x, 2, effort = 5)
})

test_that("passes over tall data are the same on two threads", {
  set.seed(2)
  expect_same_on_two_threads(ngca_sim("gamma", 1.5e5, 50)$x, 2)
})

test_that("the other methods are the same on two threads", {
  set.seed(3)
  x <- ngca_sim(function(n) matrix(rexp(4 * n), n), 8000, 12)$x
  for (method in c("chf", "hessian", "mipp", "imak", "sngca")) {
    expect_same_on_two_threads(x, 4, method)
  }
})
