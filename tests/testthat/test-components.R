# The kind of the component that matches `source` best, among four Gaussians.
kind_of <- function(source, ...) {
  source <- as.matrix(source)
  latent <- cbind(source, matrix(rnorm(4 * nrow(source)), ncol = 4))
  x <- latent %*% matrix(rnorm(ncol(latent)^2), ncol(latent))
  component_table(ngca(x, ncol(source), ...))$kind
}

test_that("clear sources get their kinds", {
  set.seed(1)
  n <- 2000
  angle <- runif(n, 0, 2 * pi)
  sources <- list(
    "few rows" = c(20, -25, rnorm(n - 2)),
    discrete = rbinom(n, 1, 0.1), discrete = rpois(n, 2),
    dependent = cbind(cos(angle), sin(angle)) + rnorm(2 * n, sd = 0.1),
    clusters = rnorm(n, c(0, 4)), clusters = rnorm(n, c(0, 30)),
    clusters = rnorm(n, 1:5 * 5), clusters = rnorm(n, c(8, numeric(29))),
    skewed = rgamma(n, 3), skewed = rbeta(n, 1, 3), skewed = pmax(rnorm(n), 0),
    "heavy tails" = rt(n, 3), "heavy tails" = rexp(n) - rexp(n),
    "light tails" = runif(n), "light tails" = sin(angle)
  )
  for (k in seq_along(sources)) {
    expect_setequal(kind_of(sources[[k]]), names(sources)[[k]])
  }
})

test_that("chance makes few modes, and the end of a tail no lone rows", {
  set.seed(2)
  for (n in c(100, 2000)) {
    u <- scale(cbind(matrix(runif(100 * n), n), matrix(rcauchy(100 * n), n)))
    shapes <- .Call(C_measure_shapes, u[, 1:2], u, rep(1, n), n)
    expect_lt(mean(shapes$valley < 1), 0.04)
    expect_lt(mean(is_skewed(shapes)), 0.05)
    expect_false(any(shapes$discrete == 1))
  }
  expect_gte(sum(replicate(20, kind_of(rt(2000, 5))) == "heavy tails"), 18)
})

test_that("a rounded measurement is neither discrete nor in clusters", {
  set.seed(3)
  x <- cbind(round(30 * rexp(3000)), round(200 * runif(3000)), rnorm(3000))
  expect_identical(component_table(ngca(x, 2))$kind, c("skewed", "light tails"))
})

test_that("a lone row of a tall table makes its kind", {
  set.seed(4)
  x <- cbind(c(400, rnorm(59999)), matrix(rnorm(12e4), ncol = 2))
  expect_identical(component_table(ngca(x, 1))$kind, "few rows")
})

test_that("moments and kinds count rows by their weights", {
  set.seed(5)
  x <- cbind(runif(1500), rnorm(1500), rnorm(1500))
  x <- x[rep(1:1500, ceiling(6 * x[, 1]^2)), ]
  fit <- ngca(x, 1)
  table <- component_table(fit)
  expect_equal(table$skewness, mean(predict(fit)^3))
  expect_equal(table$excess_kurtosis, mean(predict(fit)^4) - 3)
  expect_identical(table$kind, "skewed")
  expect_equal(table$evidence, unname(fit$negentropy) * fit$size)
  expect_lt(fit$size, 1500)
})

test_that("loadings and variances are those of a regression on the scores", {
  set.seed(6)
  x <- plain_data(300) * rep(c(1, 2, 3, 0.5, 0.2), each = 300)
  wide <- cbind(x[1:40, ], matrix(rnorm(2000, sd = 0.1), 40))
  cases <- list(
    list(x, 2), list(x, 5), list(x, 2, rank = 3), list(x, 2, sparse = TRUE),
    list(unname(wide), 2, rank = 4)
  )
  for (case in cases) {
    fit <- do.call(ngca, case)
    slopes <- t(coef(lm(case[[1]] ~ predict(fit)))[-1, ])
    expect_equal(loadings(fit), slopes, ignore_attr = TRUE)
    expect_identical(dimnames(loadings(fit)), dimnames(coef(fit)))
    total <- sum(scale(case[[1]], scale = FALSE)^2) / nrow(case[[1]])
    shares <- summary(fit)$components$variance
    expect_equal(shares, unname(colSums(slopes^2)) / total)
  }
  expect_equal(sum(component_table(ngca(x * 1e170, 5))$variance), 1)
})

test_that("a saved fit gains loadings, variances and dependence", {
  saved <- readRDS(test_path("fixtures", "format-1-kinds.rds"))$fits
  expect_null(loadings(saved$radial))
  fit <- ngca_upgrade(saved$radial)
  expect_identical(ngca_upgrade(fit), fit)
  expect_identical(coef(fit), saved$radial$coefficients)
  expect_identical(component_table(fit)$kind, rep("dependent", 2))
  expect_error(ngca_upgrade(lm(dist ~ speed, cars)), "result of ngca")
  reduced <- ngca(plain_data(), 2, rank = 3)
  expect_equal(total_sd_from_format_1(reduced), reduced$total_sd)
  reduced$data <- NULL
  expect_identical(total_sd_from_format_1(reduced), NA_real_)
})

test_that("components are chosen by number or by name", {
  basis <- matrix(0, 1, 3, dimnames = list(NULL, component_names(3)))
  expect_identical(pick_components(c("NG3", "NG1"), basis), c(3L, 1L))
  for (bad in list(0, 4, 1.5, -1, NA, c(1, 1), "NG4", TRUE, factor("NG2"))) {
    expect_error(pick_components(bad, basis), "from 1 to 3, or names")
  }
  expect_error(pick_components(1, basis[, 0, drop = FALSE]), "no `components`")
})
