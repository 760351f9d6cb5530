test_that("every kernel gives a rotation that unmixes the sources", {
  set.seed(1)
  for (d in c(2, 5, 13)) {
    sources <- assorted_sources(1501, d)
    x <- mixed_up(sources)
    white <- whiten_data(x)$y
    for (variant in kernel_variants()) {
      rotation <- with_kernels(variant, independent_axes(white))
      expect_lt(max(abs(crossprod(rotation) - diag(d))), 1e-10)
      scores <- with_kernels(variant, quiet_scores(x, d))
      expect_gt(min(recovery(scores, sources)), 0.98)
    }
  }
})

test_that("the angle is about as accurate as the true scores allow", {
  # Two logistic sources have the information pi^2 / 9 each, and the variance of
  # the likelihood's angle is then 1 / (2 n (pi^2 / 9 - 1)).
  set.seed(2)
  n <- 4000
  angles <- replicate(30, {
    weights <- coef(ngca(matrix(rlogis(2 * n), n), 2))
    atan(min(abs(weights[, 1L])) / max(abs(weights[, 1L])))
  })
  expect_lt(mean(angles^2) * 2 * n * (pi^2 / 9 - 1), 2.2)
})

test_that("sources with several modes do not trap the axes", {
  set.seed(3)
  modes <- function(n) sample(c(-3, -1, 1, 3), n, TRUE) + rnorm(n, sd = 0.4)
  sources <- replicate(3, modes(1000))
  white <- whiten_data(sources)$y
  truth <- white %*% independent_axes(white)
  for (run in 1:10) {
    turned <- white %*% qr.Q(qr(matrix(rnorm(9), 3)))
    expect_gt(min(recovery(turned %*% independent_axes(turned), truth)), 0.999)
  }
})

test_that("a larger d keeps the best single direction", {
  set.seed(4)
  # Two correlated splits, so that no white axes can show both.
  for (run in 1:5) {
    split <- function() 6 * (runif(800) < 0.5) + rnorm(800) * runif(1, 0.3, 1)
    a <- split()
    x <- mixed_up(cbind(a, a * (runif(800) < 0.8) + split(), rexp(800)))
    expect_gt(ngca(x)$negentropy[[1L]], 0.9 * ngca(x, 1)$negentropy[[1L]])
  }
})

test_that("the planes of randu come first, also among Gaussian columns", {
  set.seed(5)
  planes <- as.matrix(randu) %*% c(9, -6, 1)
  noisy <- mixed_up(cbind(as.matrix(randu), rnorm(400), rnorm(400)))
  for (fit in list(ngca(randu), ngca(randu, 3), ngca(noisy))) {
    expect_gt(abs(cor(predict(fit)[, 1L], planes)), 0.999)
  }
})

test_that("dependent axes stay side by side, and are repeatable", {
  set.seed(6)
  n <- 2000
  corner <- sample(4L, n, TRUE)
  # The exponential's negentropy lies between those of the clusters' two axes.
  sources <- cbind(
    c(0, 0, 30, 30)[corner] + rnorm(n), c(0, 1, -2, 4)[corner] + rnorm(n),
    rexp(n), rt(n, 6)
  )
  fit <- ngca(mixed_up(sources), 4)
  expect_equal(unname(fit$dependent), c(1L, 1L, 2L, 3L))
  expect_gt(fit$negentropy[[3L]], fit$negentropy[[2L]])
  angle <- runif(n, 0, 2 * pi)
  ring <- cbind(cos(angle), sin(angle), rexp(n)^2, rnorm(n), rnorm(n))
  ring[, 1:2] <- ring[, 1:2] + rnorm(2 * n, sd = 0.1)
  fit <- ngca(mixed_up(ring))
  expect_equal(unname(fit$dependent), c(1L, 2L, 2L))
  expect_same_scores(predict(ngca(mixed_up(ring))), predict(fit))
})

test_that("a link stands out among the pairs, or is strong", {
  dependence <- matrix(0, 12, 12)
  dependence[1L, 2:4] <- dependence[2:4, 1L] <- c(0.03, 0.1, 0.4)
  expect_equal(which(is_linked(dependence)[1L, ]), 3:4)
  expect_equal(which(is_linked(dependence + 0.08)[1L, ]), 4L)
})

test_that("each lone row gets an axis of its own", {
  set.seed(9)
  x <- matrix(rexp(12000), ncol = 12)
  x[cbind(1:5, 1:5)] <- 200
  lone <- Filter(length, ngca(mixed_up(x), 12)$lone_rows)
  expect_equal(unname(lengths(lone)), rep(1L, 5L))
  expect_setequal(as.integer(unlist(lone)), 1:5)
})

test_that("groups follow chains of links, in the order of the ranking", {
  linked <- matrix(FALSE, 5, 5)
  linked[rbind(c(1, 4), c(4, 5))] <- TRUE
  linked <- linked | t(linked)
  expect_equal(linked_groups(linked, c(3, 5, 2, 1, 4)), c(2, 3, 1, 2, 2))
})

test_that("the dependence of two axes is their summed squared correlations", {
  set.seed(7)
  a <- rnorm(900)
  white <- whiten_data(cbind(a, a^2 + rnorm(900), runif(900)))$y
  axes <- .Call(C_orient, white, 3L, 1L)
  functions <- apply(white %*% axes$rotation, 2L, function(u) {
    raw <- cbind(1, u, cos(u), sin(u), cos(2 * u), sin(2 * u))
    pmax(pmin(qr.Q(qr(raw))[, -1L] * sqrt(900), 3), -3)
  }, simplify = FALSE)
  pair <- which(axes$dependence > 0, arr.ind = TRUE)
  expect_equal(nrow(pair), 2L)
  means <- crossprod(functions[[pair[[1L]]]], functions[[pair[[2L]]]]) / 900
  expect_equal(max(axes$dependence), sum(means^2), tolerance = 0.01)
})

test_that("many dependent components are a function of the data alone", {
  set.seed(8)
  sources <- assorted_sources(1500, 14) * sqrt(rexp(1500) + 0.2)
  x <- mixed_up(cbind(sources, rnorm(1500), rnorm(1500)))
  u <- quiet_scores(x, threads = 1)
  rows <- sample(1500)
  expect_gte(ncol(u), 14L)
  expect_same_scores(quiet_scores(x[rows, 16:1]), u[rows, ])
  expect_same_scores(quiet_scores(mixed_up(x) + 3), u)
  expect_identical(quiet_scores(x, threads = 2), u)
})

test_that("independent sources come apart, in order and skewed right", {
  set.seed(4)
  n <- 3000
  sources <- cbind(-rchisq(n, 1), rbeta(n, 0.5, 0.5), rgamma(n, 3), rt(n, 6))
  mixed <- function() sources %*% matrix(rnorm(16), 4)
  fit <- ngca(mixed(), 4)
  u <- predict(fit)
  expect_gt(min(abs(diag(cor(u, sources)))), 0.98)
  expect_false(is.unsorted(-fit$negentropy))
  expect_true(all(colMeans(u^3) > 0))
  for (run in 1:5) expect_same_scores(predict(ngca(mixed(), 4)), u)
})

test_that("exactly symmetric data have settled signs", {
  half <- scale(plain_data()[, c("a", "b")])
  x <- rbind(half, -half)
  rows <- sample(1000)
  expect_same_scores(quiet_scores(x[rows, 2:1], 2), quiet_scores(x, 2)[rows, ])
})
