inflation_of <- function(signal, n) {
  fit <- ngca(ngca_sim(signal, n, 5)$x, 2)
  mean(diag(model_covariance(fit)) / diag(tilt_covariance(fit)))
}

wald_distance <- function(fit, sim) {
  tilt <- tilt_between(fit$basis, whiten_basis(sim$basis, fit))
  mean(tilt * (tilt %*% solve(model_covariance(fit))))
}

test_that("the widening fades for a smooth score and stays for an edge", {
  set.seed(1)
  expect_equal(inflation_of("mixture", 4000), 1, tolerance = 0.02)
  expect_gt(inflation_of("sub", 1000), 1.2)
})

test_that("Wald regions keep their level at a sharp edge", {
  set.seed(2)
  covered <- replicate(150, {
    sim <- ngca_sim(runif, 600, 8)
    in_region(ngca_region(ngca(sim$x, 1), type = "wald"), sim$basis)
  })
  expect_gt(mean(covered), 0.87)
})

test_that("the second-order term is that of a random Jacobian", {
  set.seed(3)
  n <- 2000
  q <- 6
  slopes <- rexp(n)^2
  slopes <- slopes / mean(slopes)
  excess <- replicate(400, {
    z <- qr.Q(qr(matrix(rnorm(n * q), n)))
    values <- eigen(crossprod(z * slopes, z), only.values = TRUE)$values
    # The linear term has mean zero, and only adds noise.
    mean(values^-2 - 1 + 2 * (values - 1))
  })
  ratio <- mean(excess) / second_order(var(slopes) / n, q)
  expect_equal(ratio, 1, tolerance = 0.1)
})

test_that("a Wald region holds 95% of the t law", {
  set.seed(4)
  fit <- ngca(ngca_sim("gamma", 300, 6)$x, 2)
  df <- scale_df(fit)
  expect_lt(df, 100)
  region <- ngca_region(fit, type = "wald", covariance = "model")
  root <- chol(model_covariance(fit) / t_variance(df))
  inside <- replicate(3000, {
    tilt <- matrix(rnorm(8), 4) %*% root / sqrt(rchisq(1, df) / df)
    ellipsoid_size(tilt, region) <= 1
  })
  expect_equal(mean(inside), 0.95, tolerance = 0.015)
})

test_that("a score's details honour weights", {
  set.seed(5)
  u <- ngca_sim("sub", 400, 2)$signal
  score <- fit_score(u)
  copies <- sample(3, 400, TRUE)
  expect_equal(
    score_details(score, u, as.double(copies)),
    score_details(score, u[rep(1:400, copies), ]),
    tolerance = 1e-4
  )
})

test_that("each row's force and Jacobian are derivatives of the criterion", {
  set.seed(6)
  for (d in c(1, 2, 4)) {
    n <- if (d < 4) 200 else 40
    y <- matrix(rnorm(n * 7), n)
    v <- y[, seq_len(d), drop = FALSE]
    value <- function(move) {
      v[3, ] <- v[3, ] + move
      w <- 1.5^((7 - d) / 2) * exp(-(rowSums(y^2) - rowSums(v^2)) / 4)
      n * mean(exp(-as.matrix(dist(v))^2 / 2) * (1 - 2 * w))
    }
    rows <- .Call(C_chf_forces, y, v, 1L)
    slope <- apply(diag(1e-4, d), 1L, function(e) value(e) - value(-e)) / 2e-4
    expect_equal(rows$force[3, ], slope, tolerance = 1e-3)
    expect_equal(
      rows$jacobian[3, ], c(optimHess(numeric(d), value)),
      tolerance = 1e-3
    )
  }
})

test_that("chf's covariance tends to the limit law", {
  set.seed(7)
  sim <- ngca_sim("mixture", 20000, 5)
  white <- whiten_data(sim$x)
  basis <- whiten_basis(sim$basis, white$whitening)
  for (known in c(FALSE, TRUE)) {
    errors <- chf_errors(white$y, basis, 20000, known, 1L)
    limit <- if (known) 1.122 else 0.4355
    expect_equal(20000 * errors$covariance, diag(limit, 2), tolerance = 0.08)
  }
})

test_that("chf's errors have the right size among many variables", {
  set.seed(8)
  distances <- replicate(6, {
    sim <- ngca_sim("mixture", 1000, 30)
    wald_distance(ngca(sim$x, 2, "chf", start = sim$basis), sim)
  })
  expect_equal(mean(distances), 1, tolerance = 0.25)
})

test_that("passes find the spread of the slopes of a rare cluster", {
  set.seed(9)
  x <- ngca_sim(function(n) rnorm(n) + 6 * (seq_len(n) <= 40), 30000, 4)$x
  fit <- ngca(x, 1)
  u <- product(map_rows(as_table(x), fit$center, fit$whitener), fit$frame)
  slopes <- c(score_jacobians(fit$score, u))
  ratio <- fit$details$slope_spread / (var(slopes) / mean(slopes)^2)
  expect_equal(ratio, 1, tolerance = 0.4)
})
