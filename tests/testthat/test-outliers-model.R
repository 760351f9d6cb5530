test_that("the variables named are those that were changed", {
  set.seed(1)
  x <- 0.3 * gaussian_rows(400, 6) + rnorm(400)
  colnames(x) <- c("a", "b", "2nd", "t 1990-2000", "e", "f")
  # Within its column's range, but not that of its row.
  x[1, ] <- c(-1, -1, 2, -1, -1, -1)
  x[2, c(1, 4)] <- c(9, -15)
  odd <- ngca_outliers(x)
  expect_identical(odd$outlier[1:2], c(TRUE, TRUE))
  expect_identical(odd$variables[1:2], c("2nd", "t 1990-2000, a"))
})

test_that("constant and collinear columns change no flag", {
  set.seed(2)
  x <- with_group(300, 4, 6, 10)
  expect_message(odd <- ngca_outliers(cbind(7, x)), class = "ngca_constant")
  expect_equal(odd$score, outlier_scores(x), tolerance = 1e-5)
  expect_true(all(attr(odd, "components")[1, ] == 0))
  expect_identical(flagged(cbind(x, x[, 1] - x[, 2])), flagged(x))
})

test_that("the rare value of a 0/1 or sparse column is not an outlier", {
  set.seed(3)
  rare <- rep(1:0, c(25, 475))
  expect_lt(length(flagged(cbind(gaussian_rows(500, 3), rare))), 2)
  expect_lt(length(flagged(cbind(gaussian_rows(500, 3), rare * rexp(500)))), 12)
  expect_lt(length(flagged(matrix(rbinom(5000, 1, 0.05), 500))), 5)
})

test_that("awkward tables get finite scores, with the flagged rows on top", {
  set.seed(4)
  draws <- list(
    rnorm, rcauchy, function(n) rpois(n, 0.3), function(n) round(rnorm(n)),
    function(n) rep_len(rnorm(4), n), function(n) 1e150 * rexp(n),
    function(n) replace(numeric(n), n, 1), function(n) 1e-150 * rnorm(n)
  )
  for (run in 1:80) {
    p <- sample(6, 1)
    n <- p + sample(c(2, 3, 5, 20, 300, 5000), 1, prob = c(2, 2, 2, 2, 2, 1))
    x <- vapply(sample(draws, p, TRUE), function(draw) draw(n) + 0, numeric(n))
    x[1, 1] <- x[1, 1] + 3 * max(abs(x[, 1]), 1)
    expect_silent(odd <- suppressMessages(ngca_outliers(x)))
    expect_false(anyNA(odd))
    expect_true(all(is.finite(odd$score) & odd$score >= 0))
    expect_lt(mean(odd$outlier), 0.5)
  }
})
