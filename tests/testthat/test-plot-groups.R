test_that("groups come from factors, numbers and data frames", {
  expect_identical(levels(as_group(c("b", NA, "a"))), c("a", "b", "missing"))
  expect_identical(as_group(c(10, 2, 10)), factor(c(10, 2, 10)))
  expect_equal(as.vector(table(as_group(1:60))), rep(10, 6))
  both <- as_group(data.frame(a = c("x", "y", "x"), b = c(2, 1, 1)))
  expect_identical(as.character(both), c("x, 2", "y, 1", "x, 1"))
  expect_error(as_group(as.character(1:31)), "31 levels")
})

test_that("every group has its own colour", {
  for (count in 1:30) {
    groups <- point_groups(factor(seq_len(count)), count)
    expect_length(unique(groups$col), count)
  }
})

test_that("without a group, `col` may colour each point", {
  groups <- point_groups(NULL, 150, col = iris$Species)
  expect_identical(groups$col[groups$index], as.integer(iris$Species))
  expect_null(groups$labels)
})
