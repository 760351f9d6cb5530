relax <- function(u, g, d, delta, steps) {
  .Call(C_solve_relaxation, u, g, d, list(delta = delta, solver_steps = steps))
}

test_that("the bounds always hold the saddle value, and close on it", {
  set.seed(1)
  u <- gaussian_matrix(3, 10)
  g <- gaussian_matrix(3, 10)
  values <- vapply(c(0, 0.3, 100), function(delta) {
    solved <- relax(u, g, 1L, delta, 10000L)
    expect_equal(solved$lower, solved$upper, tolerance = 2e-3)
    spectrum <- eigen(solved$projector)$values
    expect_equal(sum(spectrum), 1)
    expect_true(all(abs(spectrum - 0.5) <= 0.5 + 1e-10))
    for (steps in c(1L, 10L, 100L)) {
      early <- relax(u, g, 1L, delta, steps)
      expect_lte(early$lower, solved$upper + 1e-10)
      expect_gte(early$upper, solved$lower - 1e-10)
    }
    solved$lower
  }, 0)
  expect_true(all(diff(values) > 0))
})

test_that("a problem solved by hand gives its value", {
  # With ample slack, P minimises max(4 (1 - P11), 1 - P22) at trace 1.
  u <- cbind(c(2, 0), c(0, 1), 0, 0)
  solved <- relax(u, rbind(1:4, c(1, 0, 1, 0)), 1L, 100, 5000L)
  expect_equal(c(solved$lower, solved$upper), c(0.8, 0.8), tolerance = 1e-4)
  expect_equal(diag(solved$projector), c(0.8, 0.2), tolerance = 1e-4)
})

test_that("the fit reports a gap that more steps close", {
  set.seed(2)
  y <- small_white(300, 3, "sub")
  gap <- function(steps) {
    raw_fit("sdp", y, 2, solver_steps = steps, max_iter = 1)$details$duality_gap
  }
  expect_gt(gap(60), 2 * gap(3000))
})
