test_that("a step of EM matches plain R in every kernel variant", {
  set.seed(1)
  for (q in c(1, 3, 13)) {
    case <- lined_groups(c(150, 90, 37), q, 3)
    space <- space_of(round(case$x, 1))
    y <- space$y
    start <- fit_mixture(space, case$group[space$rows], 3L, 0.01, 5, 0L)
    joint <- joint_densities(y, start, noise = space$noise)
    posteriors <- joint / rowSums(joint)
    weights <- posteriors * sapply(1:3, function(g) {
      scatter <- matrix(start$scatters[, , g], q)
      (8 + q) / (8 + mahalanobis(y, start$means[, g], scatter) +
        sum(diag(solve(scatter, space$noise))))
    })
    means <- t(crossprod(weights, y) / colSums(weights))
    sums <- lapply(1:3, function(g) {
      crossprod(sweep(y, 2, means[, g]) * sqrt(weights[, g]))
    })
    pooled <- Reduce(`+`, sums) / sum(weights)
    ridge <- ridge_matrix(space, 0.01)
    for (variant in kernel_variants()) {
      step <- function(pooling, steps) {
        with_kernels(variant, fit_mixture(
          space, start, 3L, 0.01, pooling, steps,
          posteriors = TRUE, evening = 0
        ))
      }
      still <- step(5, 0L)
      expect_equal(still$posteriors, posteriors)
      expect_equal(still$log_likelihood, sum(log(rowSums(joint))))
      expect_equal(still$entropy, -sum(posteriors * log(posteriors)))
      moved <- step(5, 1L)
      expect_equal(moved$means, means)
      expect_equal(moved$shares, (colSums(posteriors) + 1) / (nrow(y) + 3))
      expect_equal(
        c(moved$scatters[, , 2]),
        c((sums[[2]] + 5 * pooled) / (sum(weights[, 2]) + 5) + ridge)
      )
    }
  }
})

test_that("one scatter is the limit of heavy pooling", {
  set.seed(2)
  case <- lined_groups(c(80, 60), 5, 4)
  space <- space_of(case$x)
  fits <- lapply(c(Inf, 1e12), function(pooling) {
    fit_mixture(space, case$group[space$rows], 2L, 0, pooling)
  })
  expect_equal(fits[[1]], fits[[2]])
  expect_true(fits[[1]]$converged)
})

test_that("scatters are pooled when they are alike", {
  set.seed(3)
  case <- lined_groups(c(200, 200))
  pooling <- function(x) {
    space <- space_of(x)
    estimate_pooling(space, case$group[space$rows], 2L, 0)
  }
  expect_gt(pooling(case$x), 400)
  case$x[1:200, -1] <- 4 * case$x[1:200, -1]
  expect_lt(pooling(case$x), 20)
})
