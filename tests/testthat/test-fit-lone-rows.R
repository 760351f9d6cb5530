test_that("rows that alone make a component are named as the user knows them", {
  x <- plain_data()
  x[c(7, 80), "c"] <- c(40, 35)
  x[2, "a"] <- NA
  expect_match(printed(ngca(x, 3)), "NG. is mostly due to rows 7, 80[.]")
  rownames(x) <- paste0("part", 1:500)
  expect_match(printed(ngca(~., x, 3)), "rows part7, part80[.]")
})

test_that("tails and clusters are not blamed on a few rows", {
  set.seed(5)
  blamed <- vapply(rep(c("exponential", "super", "gamma"), 5), function(name) {
    any(lengths(ngca(ngca_sim(name, 1000, 4)$x, 2)$lone_rows) > 0)
  }, NA)
  expect_false(any(blamed))
  x <- plain_data()[, 3:5]
  x[1:20, 1] <- x[1:20, 1] + 30
  expect_length(ngca(x, 1)$lone_rows$NG1, 0)
})

test_that("a 0/1 column with a single 1 names its row", {
  x <- cbind(plain_data()[, 3:5], z = 1:500 == 44)
  expect_equal(ngca(x, 1)$lone_rows$NG1, 44)
})

test_that("spikes of unequal size are each named", {
  set.seed(2)
  x <- cbind(runif(5000), rexp(5000), matrix(rnorm(2e4), 5000))
  x[c(10, 20, 30), ] <- rnorm(18, sd = 1e5)
  lone <- ngca(x, 3)$lone_rows
  expect_true(all(lengths(lone) > 0))
  expect_setequal(unlist(lone), c(10, 20, 30))
})
