test_that("d is right for the named signals", {
  set.seed(1)
  chosen <- vapply(rep(names(named_signals), 4), function(signal) {
    ngca_dim(ngca_sim(signal, 1000, 8)$x)$d
  }, 0L)
  expect_gte(mean(chosen == 2L), 0.875)
})

test_that("noise is seldom called signal", {
  set.seed(2)
  called <- replicate(200, {
    p <- sample(3:12, 1L)
    ngca(matrix(rnorm(sample(c(100, 300, 900), 1L) * p), ncol = p))$d > 0L
  })
  expect_lte(mean(called), 0.07)
})

test_that("noise with barely more rows than columns is not signal", {
  set.seed(7)
  for (p in c(20, 60)) {
    for (n in p + c(2, 5, 9)) {
      expect_identical(ngca(matrix(rnorm(n * p), n))$d, 0L)
    }
  }
})

test_that("many rows do not turn estimation error into dimensions", {
  set.seed(3)
  chosen <- vapply(c("ring", "super_sub", "exponential", "sub"), function(s) {
    ngca_dim(ngca_sim(s, 15000, 6)$x)$d
  }, 0L)
  expect_gte(sum(chosen == 2L), 3L)
})

test_that("other dimensions are found, up to the rank", {
  set.seed(4)
  for (d in c(1L, 4L, 6L)) {
    sim <- ngca_sim(function(n) matrix(rexp(n * d), n), 1000, 6)
    expect_identical(ngca(sim$x)$d, d)
  }
})

test_that("the choice uses no random numbers and agrees with ngca()", {
  seed <- {
    set.seed(5)
    .Random.seed
  }
  choice <- ngca_dim(~., data = iris[1:4])
  expect_identical(.Random.seed, seed)
  expect_identical(choice$evidence, ngca(iris[1:4])$evidence)
  expect_error(ngca_dim(iris[1:4], d = 2), "chooses `d` itself")
  expect_error(ngca_dim(iris[1:4], method = "chf"), "\"evidence\", \"cutoff\"")
})

test_that("both rules print and plot their verdict", {
  set.seed(6)
  x <- ngca_sim("mixture", 400, 4)$x
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  choices <- list(ngca_dim(x), ngca_dim(x, method = "cutoff", replicates = 19))
  for (choice in choices) {
    expect_output(print(choice), "d = 2")
    expect_identical(plot(choice, main = "title"), choice)
  }
  expect_output(print(ngca_dim(matrix(rnorm(900), 300))), "No signal found")
})
