test_that("Gaussian subjects are not signal, in any order of their rows", {
  set.seed(1)
  found <- replicate(10, {
    id <- sample(rep(1:100, 1 + rgeom(100, 0.1)))
    ngca(gaussian_subjects(id, 5, 0.8), id = id)$d
  })
  expect_lte(sum(found > 0), 1)
  id <- rep(1:300, each = 100)
  x <- gaussian_subjects(id, 4, 0.8)
  fit <- ngca(x, id = id)
  expect_identical(fit$d, 0L)
  expect_equal(3e4 / fit$size, 1 + 99 * 0.8^3, tolerance = 0.25)
  expect_gt(ngca(x, serial = FALSE)$d, 0)
})

test_that("weights undo a selection on a variable, with few rows or many", {
  set.seed(2)
  chosen <- vapply(c(rep(4000, 8), 1e5), function(n) {
    x <- gaussian_matrix(n, 4)
    chance <- ifelse(x[, 1] > 0.5, 0.8, 0.1)
    kept <- runif(n) < chance
    c(ngca(x[kept, ], weights = 1 / chance[kept])$d, ngca(x[kept, ])$d)
  }, integer(2))
  expect_lte(sum(chosen[1, ] > 0), 1)
  expect_true(all(chosen[2, ] > 0))
})

test_that("weighted margins are the sums of their rows' own", {
  set.seed(3)
  u <- gaussian_matrix(700, 1)
  counts <- sample(3, 700, TRUE)
  cubic <- cbind(margin_nodes()^3 / 10)
  sums <- function(table) table_margin_sums(table, 0, diag(1), cubic, 1L)
  weighted <- as_table(u)
  weighted$weights <- as.double(counts)
  expected <- sums(as_table(rep(u, counts)))
  expect_equal(sums(weighted)[-258], expected[-258], tolerance = 1e-4)
  expect_lt(abs(sums(weighted)[258] - expected[258]), 0.03 * sum(counts))
})
