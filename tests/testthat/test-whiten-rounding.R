x <- plain_data()
rank_of <- function(x) ncol(suppressMessages(whiten_data(x))$y)

test_that("the rounding of stored numbers is not a further dimension", {
  shares <- exp(x / 3) / rowSums(exp(x / 3))
  single <- readBin(writeBin(c(shares), raw(), size = 4), 0, 2500, size = 4)
  stored <- list(
    round(shares, 4), round(100 * shares, 2), signif(shares, 6),
    signif(shares, 15), matrix(single, 500), x + 1e9 - rowMeans(x + 1e9)
  )
  expect_equal(vapply(stored, rank_of, 0), rep(4, 6))
})

test_that("a narrow direction above the rounding is kept", {
  expect_equal(rank_of(cbind(x, x[, 1] + 1e-7 * rnorm(500))), 6)
  expect_equal(rank_of(round(cbind(x, x[, 3] + 1e-3 * rnorm(500)), 4)), 6)
  counts <- round(1e4 * x)
  expect_equal(rank_of(cbind(counts, counts[, 1] + (1:500 %% 50 == 0))), 6)
})

test_that("single precision is seen through any shift and scale", {
  set.seed(2)
  for (offset in c(0, 300)) {
    exact <- x %*% matrix(rnorm(25), 5)
    exact <- exact - rowMeans(exact) + offset
    single <- readBin(writeBin(c(exact), raw(), size = 4), 0, 2500, size = 4)
    dim(single) <- dim(x)
    stored <- list(single, single * 1e-6, scale(single), 1.8 * single + 32)
    expect_equal(vapply(stored, rank_of, 0), rep(4, 4))
  }
})

test_that("a common divisor is found despite rounding, and not invented", {
  set.seed(3)
  for (trial in 1:20) {
    step <- runif(1) * 1e-7
    multiples <- c(sample(1e6, 7), 1000003)
    found <- common_divisor(multiples * step, 1e-15)
    expect_equal(found / step, 1, tolerance = 1e-4)
    expect_identical(common_divisor(runif(8), 1e-15), 0)
  }
})
