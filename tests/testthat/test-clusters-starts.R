test_that("k-means is as good as R's with many random starts", {
  set.seed(1)
  x <- clustered_rows(c(60, 45, 30, 20), 5, 6)
  within <- function(labels) {
    sum((x - (rowsum(x, labels) / tabulate(labels))[labels, ])^2)
  }
  best <- kmeans(x, 4, nstart = 30)$tot.withinss
  for (variant in kernel_variants()) {
    expect_lt(within(with_kernels(variant, k_means(x, 4L))), 1.01 * best)
  }
  expect_setequal(k_means(x[rep(1:3, 5), ], 3L), 1:3)
})

test_that("merging joins the halves of a group", {
  set.seed(2)
  case <- lined_groups(c(150, 60, 20))
  space <- space_of(case$x)
  group <- case$group[space$rows]
  halved <- ifelse(group == 1L & case$x[space$rows, 2] > 0, 4L, group)
  expect_gt(agreement(merge_groups(halved, space, 3L, 0), group), 0.99)
})
