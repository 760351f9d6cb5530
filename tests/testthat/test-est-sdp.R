test_that("the bounds always hold the saddle value, and close on it", {
  set.seed(1)
  y <- small_white(p = 3)
  values <- vapply(c(0, 0.01, 100), function(delta) {
    solved <- first_relaxation(y, delta, 10000L)$details
    expect_lt(abs(solved$duality_gap), 2e-3)
    expect_equal(sum(solved$eigenvalues), 1)
    expect_true(all(abs(solved$eigenvalues - 0.5) <= 0.5 + 1e-10))
    for (steps in c(1L, 10L, 100L)) {
      early <- first_relaxation(y, delta, steps)$details$bounds
      expect_lte(early[["lower"]], solved$bounds[["upper"]] + 1e-10)
      expect_gte(early[["upper"]], solved$bounds[["lower"]] - 1e-10)
    }
    solved$bounds[["lower"]]
  }, 0)
  expect_true(all(diff(values) > 0))
})

test_that("with ample slack the value is that of a direct search", {
  # The best Z is then one diagonal entry, so P minimises max u'(I - P)u over
  # U's columns. With p = 2, the feasible P form a disc.
  set.seed(3)
  y <- small_white(p = 2)
  u <- plain_system(y, 3)$u
  worst <- function(projector) max(colSums(u * (u - projector %*% u)))
  least <- function(f, limit) optimize(f, c(-limit, limit), tol = 1e-9)[[2]]
  value <- least(function(a) {
    chord <- function(b) worst(matrix(c(1 + a, b, b, 1 - a), 2) / 2)
    least(chord, sqrt(1 - a^2))
  }, 1)
  solved <- first_relaxation(y, 100, 10000L)
  found <- c(solved$details$bounds, worst(fitted_scatter(solved)))
  expect_lt(max(abs(found / value - 1)), 1e-3)
})

test_that("the fit reports a gap that more steps close", {
  set.seed(2)
  y <- small_white(300, 3, "sub")
  gap <- function(steps) {
    raw_fit("sdp", y, 2, solver_steps = steps, max_iter = 1)$details$duality_gap
  }
  expect_gt(gap(60), 2 * gap(3000))
})
