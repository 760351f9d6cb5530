x <- plain_data()
whiten <- function(...) suppressMessages(ngca:::whiten_data(...))

test_that("any affine change and row order give the same canonical rows", {
  expected <- whiten(x)$y
  expect_white(expected)
  expect_false(is.unsorted(rowSums(expected^2)))
  for (condition in 10^c(0, 2, 4, 6, 8)) {
    turns <- replicate(2, qr.Q(qr(matrix(rnorm(25), 5))), simplify = FALSE)
    mixing <- turns[[1]] %*% (condition^(-(0:4) / 4) * turns[[2]])
    white <- whiten((x %*% mixing + 1)[sample(500), ])
    expect_same_scores(white$y, expected, 1e-11 * condition + 1e-10)
    maps <- white$whitening
    round_trip <- maps$inverse_whitener %*% maps$whitener
    expect_equal(round_trip, diag(5), tolerance = 1e-6)
  }
})

test_that("extreme units and offsets keep their digits", {
  expected <- whiten(x)$y
  units <- rep(10^c(-290, 290, 0, 160, -160), each = 500)
  expect_same_scores(whiten(x * units)$y, expected, 1e-9)
  shifted <- x + 1e13
  expect_white(scale(whiten(shifted)$y, scale = FALSE))
})

test_that("one wild row does not hide the other directions", {
  for (size in 10^c(4, 8, 12)) {
    white <- whiten(rbind(x, size * 1:5))
    expect_equal(ncol(white$y), 5)
    expect_white(white$y, 1e-14 * size)
  }
})

test_that("a column that is constant but for rounding is constant", {
  total <- rowSums(exp(x) / rowSums(exp(x)))
  expect_gt(sd(total), 0)
  expect_message(ngca(cbind(x, total), 1), "constant column `total`")
})

test_that("known moments are used as given, and matched by name", {
  center <- c(a = 0.5, b = 1, c = 0, e = 0, g = 0)
  cov <- diag(c(1 / 12, 1, 1, 1, 1))
  dimnames(cov) <- list(names(center), names(center))
  fit <- ngca(x, 2, center = rev(center), cov = cov[5:1, 5:1])
  expect_equal(fit$center, center)
  expect_equal(unname(t(coef(fit)) %*% cov %*% coef(fit)), diag(2))
  expect_error(ngca(x, 2, center = center, cov = cov[, -1]), "symmetric")
  expect_error(ngca(x, 2, center = 1:4, cov = cov), "5 variables")
  cov[1, 2] <- cov[2, 1] <- 3
  expect_error(ngca(x, 2, center = center, cov = cov), "positive semidefinite")
})

test_that("refitted rows give a basis in their own coordinates", {
  fit <- ngca(x, 2)
  turn <- qr.Q(qr(matrix(rnorm(25), 5)))
  basis <- ngca:::refit_rows(fit, whitened_rows(fit) %*% turn)$basis
  expect_equal(
    tcrossprod(turn %*% basis), tcrossprod(fit$basis),
    tolerance = 1e-4
  )
})

test_that("a rough whitening is made exact", {
  rough <- whiten_source(scan_table(as_table(x[1:50, ]), 1L))
  exact <- rewhiten(rough, as_table(x), 1L)
  expect_equal(exact$center, colMeans(x))
  expect_white(map_rows(as_table(x), exact$center, exact$whitener))
})
