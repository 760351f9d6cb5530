plain_pair_statistic <- function(pair) {
  y <- qr.Q(qr(pair)) * sqrt(nrow(pair))
  moment <- function(k, order) mean(y[, 1]^k * y[, 2]^(order - k))
  third <- sapply(0:3, moment, 3)
  fourth <- sapply(0:4, moment, 4) - c(3, 0, 1, 0, 3)
  nrow(y) * sum(choose(3, 0:3) * third^2 / 6, choose(4, 0:4) * fourth^2 / 24)
}

plain_wave_index <- function(u) {
  index <- wave_index()
  angles <- outer(drop(u), index$frequencies)
  gaussian <- exp(-index$frequencies^2 / 2)
  departure <- c(colMeans(cos(angles)) - gaussian, colMeans(sin(angles)))
  length(u) * sum(departure * (index$metric %*% departure))
}

test_that("the screen keeps each variable's best later partners", {
  set.seed(1)
  # Past the ends of a block of columns and of a chunk of rows.
  x <- standardised(matrix(rexp(530 * 55), 530) + rnorm(530))
  cumulants <- cbind(colMeans(x^3), colMeans(x^4) - 3)
  screen <- .Call(C_screen_pairs, x, cumulants, 51L, 3L, 2L)
  for (lead in c(1, 48, 51)) {
    later <- seq(lead + 1, 55)
    direct <- sapply(later, function(j) plain_pair_statistic(x[, c(lead, j)]))
    best <- order(-direct)[1:3]
    expect_equal(screen$partners[, lead], later[best])
    expect_equal(screen$statistics[, lead], direct[best])
  }
})

test_that("a pair climbs to the best direction in its plane", {
  set.seed(2)
  x <- standardised(ngca_sim(function(n) runif(n), 500, 2)$x)
  beam <- climb_beam(x, cbind(1:2), NULL, quick_control)
  seed <- beam_seeds(x, beam)[[1]]
  expect_equal(beam$values, plain_wave_index(x %*% seed$weights))
  y <- whiten_data(x)$y
  scan <- sapply(seq(0, pi, length.out = 400), function(angle) {
    plain_wave_index(y %*% c(cos(angle), sin(angle)))
  })
  expect_equal(beam$values, max(scan), tolerance = 0.02)
})

test_that("a set is extended by the variable that it lacks", {
  set.seed(3)
  x <- gaussian_matrix(800, 30)
  x[, 1] <- sign(x[, 1]) + x[, 2] + x[, 17] / 2
  x <- standardised(x)
  for (variant in kernel_variants()) {
    grown <- with_kernels(variant, {
      beam <- climb_beam(x, cbind(1:2), NULL, quick_control)
      extend_beam(x, beam, 1L, quick_control)
    })
    expect_identical(grown$sets[, 1], c(1L, 2L, 17L))
  }
})

test_that("variables that share their noise are found together", {
  set.seed(4)
  x <- gaussian_matrix(600, 50)
  block <- c(3, 20, 31, 44)
  x[, block] <- x[, block] + 2 * rnorm(600)
  x[, 3] <- x[, 20] + x[, 31] - x[, 44] + runif(600)
  x <- standardised(x)
  seed <- neighbour_seeds(x, quick_control)[[1]]
  expect_setequal(seed$variables, block)
  expect_lt(diff(range(x[, seed$variables] %*% seed$weights)), 5)
})
