test_that("scores are white, and span the discriminants of plain groups", {
  set.seed(1)
  group <- rep(1:4, each = 300)
  x <- clustered_rows(rep(300, 4), 7, 7) %*% (diag(7) + 0.1)
  scores <- predict(ngca_clusters(x, 4))
  expect_equal(unname(crossprod(scores)) / 1200, diag(3))
  indicators <- model.matrix(~ factor(group))[, -1]
  fisher <- x %*% cancor(x, indicators)$xcoef[, 1:3]
  expect_gt(min(cancor(scores, fisher)$cor), 0.99)
})

test_that("the best separating score is first, and there are at least two", {
  between <- function(fit) {
    colSums(rowsum(predict(fit), fit$cluster)^2 / fit$sizes)
  }
  for (k in 2:3) {
    separation <- between(ngca_clusters(iris[1:4], k))
    expect_length(separation, 2)
    expect_gt(separation[[1]], separation[[2]])
  }
  one <- predict(ngca_clusters(iris[1:4], 1))
  leading <- prcomp(iris[1:4], scale. = TRUE)$x[, 1:2]
  expect_equal(unname(abs(cor(one, leading))), diag(2))
  expect_identical(dim(predict(ngca_clusters(faithful[1], 2))), c(272L, 1L))
})

test_that("the plane keeps near groups apart where Fisher's would not", {
  means <- cbind(c(-20, 0, 0), c(20, 0, 0), c(0.1, 20, 3), c(0, 19.9, -3))
  pairs <- group_pairs(list(shares = rep(0.25, 4), means = means), diag(3))
  nearest <- function(plane) min(dist(crossprod(means, plane)))
  expect_lt(nearest(widest_axes(pairs$gaps, pairs$weights)[, 1:2]), 2)
  expect_gt(nearest(clearest_plane(pairs)), 5)
})
