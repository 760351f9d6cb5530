test_that("sums by group are the direct ones", {
  set.seed(1)
  x <- gaussian_matrix(1300, 3)
  h <- gaussian_matrix(1300, 2)
  groups <- rep(sample(0:4, 260, TRUE), sample(c(1, 9), 260, TRUE))[1:1300]
  groups[is.na(groups)] <- 0L
  direct <- lapply(0:4, function(g) crossprod(x, h * (groups == g)))
  sums <- cross_rows(as_table(x), numeric(3), h, 1L, groups, 5L)
  expect_equal(sums, do.call(cbind, direct))
})

test_that("errors are of the right size for series, subjects and weights", {
  id <- rep(1:150, each = 10)
  designs <- list(
    function() list(x = skewed_first(gaussian_series(3000, 5, 0.85))),
    function() list(x = skewed_first(gaussian_subjects(id, 5, 0.8)), id = id),
    function() {
      x <- skewed_first(gaussian_matrix(1500, 5))
      list(x = x, weights = exp(x[, 5] / 2))
    }
  )
  set.seed(2)
  for (draw in designs) {
    runs <- replicate(25, {
      fit <- do.call(ngca, c(draw(), d = 1))
      region <- ngca_region(fit)
      c(
        mean((coef(fit) / summary(fit)$std_errors)[2:4]^2),
        in_region(region, diag(5)[, 1]), in_region(region, c(1, 1, 0, 0, 0))
      )
    })
    expect_equal(mean(runs[1, ]), 1, tolerance = 0.6)
    expect_gte(sum(runs[2, ]), 20)
    expect_equal(sum(runs[3, ]), 0)
  }
})

test_that("the bootstrap draws subjects and blocks", {
  set.seed(3)
  id <- rep(1:120, each = 10)
  x <- gaussian_subjects(id, 3, 0.95)
  x[, 1] <- x[, 1] + 4 * (id %% 2)
  series <- gaussian_series(4000, 3, 0.9)
  series[, 1] <- tanh(series[, 1] / 2)
  for (case in list(list(x, id = id), list(series))) {
    size <- function(method, ...) {
      fit <- do.call(ngca, c(case, d = 1, method = method))
      sum(diag(vcov(fit, ..., replicates = 60, axes = FALSE))[-1])
    }
    ratio <- size("efficient", type = "bootstrap") / size("efficient")
    expect_lt(abs(log(ratio)), log(2.5))
    expect_lt(abs(log(size("chf") / size("chf", type = "model"))), log(2.5))
  }
})
