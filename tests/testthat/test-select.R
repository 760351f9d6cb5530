test_that("a signal on four of more variables than rows is found exactly", {
  set.seed(1)
  case <- sparse_data(n = 400, p = 500)
  seed <- .Random.seed
  fit <- ngca(case$x, 2, sparse = TRUE)
  expect_identical(.Random.seed, seed)
  expect_identical(unname(fit$sparse$variables), case$variables)
  expect_true(all(coef(fit)[-case$variables, ] == 0))
  expect_lt(signal_error(case, fit), 0.005)
  expect_equal(unname(crossprod(predict(fit))) / 400, diag(2))
  expect_output(print(fit), paste0("`v", case$variables[[1]], "`"))
})

test_that("d is chosen, and noise has none", {
  set.seed(2)
  expect_identical(ngca(sparse_data("mixture")$x, sparse = TRUE)$d, 2L)
  for (p in c(1, 8, 150)) {
    fit <- ngca(gaussian_matrix(100, p), sparse = TRUE)
    expect_identical(dim(coef(fit)), c(as.integer(p), 0L))
    expect_length(fit$sparse$variables, 0)
    expect_output(print(fit), "no signal")
  }
  noise <- ngca(gaussian_matrix(100, 150), 1, sparse = TRUE)
  expect_output(print(noise), "no signal")
})

test_that("components on separate variables, or on all of them, are found", {
  set.seed(3)
  x <- gaussian_matrix(400, 120)
  x[, 7] <- rexp(400) + x[, 8]
  x[, 90] <- runif(400)
  expect_identical(ngca(x, sparse = TRUE)$sparse$variables, c(7L, 8L, 90L))
  sim <- ngca_sim("mixture", 1000, 14)
  expect_lt(mean_sine_error(sim, ngca(sim$x, 2, sparse = TRUE)), 0.01)
})

test_that("a variable that only follows the signal is left out, but fitted", {
  set.seed(4)
  case <- sparse_data()
  x <- cbind(case$x, follower = case$signal[, 1] + rnorm(300))
  fit <- ngca(x, 2, sparse = TRUE)
  expect_identical(unname(fit$sparse$variables), case$variables)
  expect_equal(unname(fitted(fit)), unname(fitted(lm(x ~ predict(fit)))))
  x[, "follower"] <- NA
  expect_equal(predict(fit, x), predict(fit))
})

test_that("units, order, threads and redundant columns change nothing", {
  set.seed(5)
  case <- sparse_data(p = 110)
  scores <- predict(ngca(case$x, 2, sparse = TRUE, threads = 1))
  expect_identical(predict(ngca(case$x, 2, sparse = TRUE, threads = 2)), scores)
  rows <- sample(300)
  moved <- sweep(case$x + 50, 2, 10^runif(110, -9, 9), "*")[rows, sample(110)]
  expect_equal(
    predict(ngca(moved, 2, sparse = TRUE)), scores[rows, ],
    tolerance = 1e-4
  )
  padded <- cbind(case$x, flat = 3, again = case$x[, case$variables[[1]]])
  expect_message(fit <- ngca(padded, 2, sparse = TRUE), "`flat`")
  expect_equal(predict(fit), scores, tolerance = 1e-2)
  twins <- c(case$variables[[1]], 112)
  expect_identical(sum(twins %in% fit$sparse$variables), 1L)
})

test_that("formulas, missing values and other methods work", {
  set.seed(6)
  case <- sparse_data()
  data <- as.data.frame(case$x)
  data$v1[5] <- NA
  fit <- ngca(~., data, 2,
    sparse = TRUE, method = "sngca", na.action = na.exclude
  )
  expect_identical(unname(fit$sparse$variables), case$variables)
  expect_identical(which(is.na(unname(predict(fit)[, 1]))), 5L)
  expect_gt(min(cancor(predict(fit)[-5, ], case$signal[-5, ])$cor), 0.98)
})

test_that("any small shape gives white scores", {
  set.seed(7)
  for (case in 1:12) {
    n <- sample(c(20, 33, 90), 1)
    p <- sample(c(1, 2, 5, 60), 1)
    d <- sample(0:min(p, 3), 1)
    x <- matrix(round(rexp(n * p), sample(0:3, 1)), n)
    x[1, ] <- x[1, ] * 10^sample(0:4, 1)
    scores <- predict(suppressWarnings(ngca(x, d, sparse = TRUE)))
    expect_equal(unname(crossprod(scores)) / n, diag(d), tolerance = 1e-6)
  }
})

test_that("a limit on the selection is reported", {
  set.seed(8)
  fit <- suppressWarnings(ngca(matrix(rexp(3600)^2, 300), sparse = TRUE))
  expect_identical(fit$d, 10L)
  expect_output(print(fit), "size limit")
})

test_that("inference and unusable arguments are refused with the reason", {
  set.seed(9)
  x <- sparse_data()$x
  fit <- ngca(x, 2, sparse = TRUE)
  expect_error(confint(fit), "same rows")
  expect_error(vcov(fit, type = "bootstrap"), "same rows")
  expect_error(ngca_region(fit), "same rows")
  expect_error(ngca(x, 2, sparse = TRUE, rank = 3), "takes no")
  expect_error(ngca(x, 2, sparse = NA), "TRUE or FALSE")
  expect_error(ngca(x, 41, sparse = TRUE), "`d`")
  expect_error(ngca(x[, c(1, 1, 1)], 2, sparse = TRUE), "`d`.*0 to 1")
  expect_error(ngca(x[1:10, ], 1, sparse = TRUE), "20 complete rows")
})
