test_that("merged moments are those of the pooled rows, for any split", {
  set.seed(3)
  moments_of <- function(x) {
    ngca:::table_moments(ngca:::scan_table(ngca:::as_table(x), 1L), 1L)
  }
  for (run in 1:10) {
    x <- matrix(rexp(6000), 2000) * rep(10^runif(3, -9, 9), each = 2000)
    x <- x[order(x[, 1]), ]
    pieces <- split(1:2000, findInterval(1:2000, c(2, sort(sample(2000, 4)))))
    merged <- Reduce(ngca:::merge_moments, lapply(pieces, function(rows) {
      moments_of(x[rows, , drop = FALSE])
    }))
    expect_equal(merged$center / colMeans(x), rep(1, 3))
    expect_equal(cov2cor(merged$cov), cor(x))
    sd <- sqrt(diag(merged$cov) * 2000 / 1999) * merged$unit
    expect_equal(sd / apply(x, 2, stats::sd), rep(1, 3))
  }
})
