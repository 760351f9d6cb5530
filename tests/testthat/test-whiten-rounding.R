x <- plain_data()
rank_of <- function(x) suppressMessages(ngca:::whiten_data(x))$rank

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
