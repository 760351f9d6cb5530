set.seed(7)
sim <- ngca_sim("mixture", 6e4, 12)
fit <- ngca(sim$x, 2)

test_that("all the rows count: the error and D are at the information bound", {
  bound <- 1 / 8.626
  expect_lt(mean_sine_error(sim, fit), 2.5 * bound * 10 / 6e4)
  covariance <- nobs(fit) * tilt_covariance(fit)
  expect_equal(covariance, diag(bound, 2), tolerance = 0.1)
  expect_white(predict(fit))
  expect_true(fit$converged)
})

test_that("sorting, mixing, gaps and the thread count do not change the fit", {
  rows <- order(sim$x[, 1])
  moved <- as.data.frame(rbind(NA, sim$x[rows, ] %*% matrix(rnorm(144), 12)))
  expect_same_scores(quiet_scores(moved, 2), predict(fit)[rows, ], 1e-3)
  expect_identical(coef(ngca(sim$x, 2, threads = 1)), coef(fit))
})

test_that("d is chosen, checked, and may be 0 or the rank", {
  expect_equal(ngca(sim$x)$d, 2)
  expect_match(printed(ngca(sim$x, 3)), "support only 2 of the 3")
  expect_match(printed(ngca(sim$x, 0)), "no signal")
  expect_white(predict(ngca(sim$x, 12)))
  expect_match(printed(ngca(matrix(rnorm(3e5), ncol = 6))), "no signal")
})

test_that("a start is refined, and the iteration limit is reported", {
  rough <- ngca(sim$x[1:500, ], 2)
  refined <- ngca(sim$x, start = rough)
  expect_lt(mean_sine_error(sim, refined), 2 * mean_sine_error(sim, fit))
  expect_warning(ngca(sim$x, 2, max_iter = 1), class = "ngca_not_converged")
})

test_that("a wild row and a rare 0/1 column are found and named", {
  x <- cbind(sim$x, z = seq_len(6e4) %in% c(5, 50))
  x[777, 1:12] <- 1e7 * (1:12)
  odd <- ngca(x)
  expect_equal(odd$d, 4)
  expect_setequal(unlist(odd$lone_rows), c(5, 50, 777))
})

test_that("progress is reported when asked for", {
  old <- options(ngca.progress = TRUE)
  on.exit(options(old))
  expect_match(capture_messages(ngca(sim$x, 2)), "on all rows", all = FALSE)
})

test_that("a signal that the subsample misses altogether is found", {
  rare <- cbind(a = seq_len(2e5) == 5, b = seq_len(2e5) == 70)
  expect_setequal(unlist(ngca(rare)$lone_rows), c(5, 70))
})

test_that("a slow method fits a subsample, and says so", {
  many <- ngca_sim("exponential", 1.2e5, 3)
  thinned <- ngca(many$x, 2, "cumulant")
  expect_match(printed(thinned), "subsample of 100,000 rows")
  expect_lt(mean_sine_error(many, thinned), 1e-3)
  expect_white(predict(thinned))
})

test_that("a few rows repeated many times give the fit of those rows", {
  x <- plain_data(300)
  expect_no_warning(many <- ngca(x[rep(1:300, 200), ], 2))
  expect_lt(max(subspace_dist(many, ngca(x, 2))$angles), 0.1)
})
