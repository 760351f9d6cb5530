test_that("groups along a narrow direction are found under any mixing", {
  for (width in c(1, 0.02, 1e-5)) {
    set.seed(1)
    case <- lined_groups(c(200, 200), 31, 6)
    turn <- qr.Q(qr(gaussian_rows(31, 31)))
    x <- case$x %*% (c(width, seq(8, 1, length.out = 30)) * turn)
    fit <- ngca_clusters(x, 1:3)
    expect_gt(agreement(fit$cluster, case$group), 0.98)
    expect_gt(abs(cor(predict(fit)[, 1], case$x[, 1])), 0.98)
  }
})

test_that("a tiny group is preferred to half of a large one", {
  set.seed(2)
  case <- lined_groups(c(150, 150, 4))
  case$x[301:304, 2:3] <- case$x[301:304, 2:3] + 9
  expect_gt(agreement(ngca_clusters(case$x, 3)$cluster, case$group), 0.995)
})

test_that("every k up to the number of distinct rows gets k groups", {
  for (seed in 1:25) {
    set.seed(seed)
    n <- sample(c(3, 6, 15, 40), 1)
    x <- matrix(rexp(n * sample(5, 1))^sample(3, 1), n)
    if (seed %% 2 == 0) x <- rbind(round(x), 0, 1)
    k <- sample(min(nrow(unique(x)), 12), 1)
    fit <- quiet_clusters(x, k)
    expect_setequal(fit$cluster, seq_len(k))
    expect_identical(predict(fit, x, "cluster"), fit$cluster)
    expect_true(all(is.finite(predict(fit)), is.finite(fit$probabilities)))
  }
})
