test_that("tilts and subspaces map to each other, by the principal angles", {
  set.seed(1)
  for (trial in 1:30) {
    p <- sample(2:7, 1)
    d <- sample.int(p - 1, 1)
    from <- orthonormal_draw(p, d)
    to <- orthonormal_draw(p, d)
    tilt <- tilt_between(from, to)
    moved <- apply_tilt(from, tilt)
    expect_equal(sqrt(sum(tilt^2)), subspace_dist(from, to)$arc)
    expect_equal(crossprod(moved), diag(d))
    expect_lt(subspace_dist(moved, to)$arc, 1e-7)
  }
  expect_equal(tilt_between(diag(1, 4, 2), diag(1, 4, 2)), matrix(0, 2, 2))
})

test_that("tiny and right angles keep their accuracy", {
  from <- diag(1, 4, 2)
  for (angle in c(1e-10, pi / 2)) {
    to <- cbind(c(cos(angle), 0, sin(angle), 0), c(0, cos(0.3), 0, sin(0.3)))
    expect_equal(svd(tilt_between(from, to))$d / sort(c(angle, 0.3), TRUE),
      c(1, 1),
      tolerance = 1e-5
    )
  }
})
