test_that("planted angles are found, whatever the bases", {
  set.seed(1)
  for (trial in 1:30) {
    d <- sample(4, 1)
    frame <- qr.Q(qr(gaussian_matrix(9, 9)))
    angles <- sort(runif(d, 0, pi / 2))
    a <- frame[, 1:d, drop = FALSE]
    b <- a %*% diag(cos(angles), d) + frame[, d + 1:d] %*% diag(sin(angles), d)
    found <- subspace_dist(a, b %*% gaussian_matrix(d, d))
    expect_equal(found$angles, angles)
    expect_equal(found$arc, sqrt(sum(angles^2)))
    gap <- tcrossprod(a) - tcrossprod(b)
    expect_equal(found$projection, norm(gap, "F") / sqrt(2))
  }
})

test_that("tiny and nearly right angles keep their accuracy", {
  b <- cbind(c(1, 0, 1e-13, 0), c(0, 1e-9, 0, 1))
  angles <- subspace_dist(diag(1, 4, 2), b)$angles
  expect_equal(angles[1] / 1e-13, 1)
  expect_equal((pi / 2 - angles[2]) / 1e-9, 1, tolerance = 1e-6)
})

test_that("dimensions may differ, or be zero", {
  plane <- diag(1, 3, 2)
  expected <- list(angles = 0, arc = pi / 2, projection = sqrt(1 / 2))
  expect_equal(subspace_dist(plane, c(1, 1, 0)), expected)
  expect_equal(subspace_dist(c(1, 1, 0), plane), expected)
  expect_equal(subspace_dist(plane, plane[, 0])$projection, 1)
})

test_that("with `cov` the cosines are canonical correlations", {
  set.seed(2)
  x <- as.matrix(swiss)
  a <- gaussian_matrix(6, 2)
  b <- gaussian_matrix(6, 3)
  rownames(a) <- rownames(b) <- colnames(x)
  found <- subspace_dist(a, b[6:1, ], cov = cov(x[, c(2:6, 1)]))
  expect_equal(cos(found$angles), cancor(x %*% a, x %*% b)$cor)
})

test_that("bad bases are named", {
  expect_error(subspace_dist(1:3, 1:4), "`b` has 4 variables")
  expect_error(subspace_dist(c(u = 1, v = 2), c(u = 1, w = 2)), "lacks.*v")
  expect_error(subspace_dist(cbind(1:3, 2 * 1:3), 1:3), "`a` are linearly")
  expect_error(subspace_dist(1:3, c(0, 0, 0)), "`b` are linearly")
  expect_error(subspace_dist(1:3, c(1, NA, 2)), "`b` must be")
  expect_error(subspace_dist(1:3, 1:3, cov = diag(2)), "`cov`")
})
