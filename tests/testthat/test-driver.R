in_shards <- function(x, ...) {
  ngca_shards(split(seq_len(nrow(x)), seq_len(nrow(x)) %% 3), function(rows) {
    x[rows, ]
  }, ...)
}

routes <- list(
  plain = function(x) ngca(x, 2),
  chosen = ngca,
  formula = function(x) ngca(~., as.data.frame(x), 2),
  shards = function(x) in_shards(x, 2),
  rank = function(x) ngca(x, 2, rank = 5),
  sparse = function(x) ngca(x, 2, sparse = TRUE),
  known = function(x) {
    ngca(x, 2, center = colMeans(x), cov = cov(x) * (1 - 1 / nrow(x)))
  },
  start = function(x) ngca(x, start = diag(5)[, 1:2] + 0.02),
  copies = function(x) ngca(x[rep(seq_len(nrow(x)), 2), ]),
  dithered = function(x) ngca(cbind(x[, -3], c = round(x[, 3]))[, colnames(x)])
)

test_that("every route gives the same subspace, and serves every verb", {
  for (n in c(600, 24000)) {
    x <- plain_data(n)
    for (route in names(routes)) {
      fit <- routes[[route]](x)
      expect_identical(fit$d, 2L, label = route)
      distance <- subspace_dist(fit, diag(5)[, 1:2], cov(x))$arc
      expect_lt(distance, 1 / sqrt(n), label = route)
      expect_verbs(fit, x[1:9, ])
    }
  }
})

test_that("routes that hold the same rows give the same scores and errors", {
  x <- plain_data(600)
  plain <- ngca(x, 2)
  for (route in c("chosen", "formula", "shards", "rank", "known", "copies")) {
    fit <- routes[[route]](x)
    expect_same_scores(predict(fit, x), predict(plain))
    # Known moments leave no error in the scale.
    axes <- !fit$moments_known
    expect_equal(
      confint(fit, axes = axes), confint(plain, axes = axes),
      tolerance = 1e-3
    )
  }
})

test_that("a subsample that lacks a rare value loses no dimension", {
  set.seed(2)
  shares <- c(0.5, 0.3, 0.2, 0.4, rep(2e-5, 4))
  x <- vapply(shares, function(share) {
    sample(4e5) <= 4e5 * share
  }, logical(4e5))
  expect_white(predict(ngca(x, 8)))
  expect_white(predict(ngca(x, 8, "cumulant")))
})

test_that("a fit that keeps no data has none in its call", {
  x <- plain_data(5e4)
  fits <- list(
    do.call(ngca, list(x, 2, keep_data = FALSE)),
    do.call(ngca, list(~ a + b + c, as.data.frame(x), 2, keep_data = FALSE)),
    do.call(ngca_shards, list(list(x), function(rows) x, 2))
  )
  for (fit in fits) expect_lt(length(serialize(fit, NULL)), 5e5)
})

test_that("`subset` works through the dots of other functions", {
  data <- as.data.frame(plain_data())
  expect_identical(ngca_dim(~., data = data, subset = a > 0.1)$d, 2L)
  methods <- c("efficient", "chf")
  both <- ngca_compare(~., 2, methods, data = data, subset = a > 0.1)
  expect_identical(nobs(both$fits$chf), sum(data$a > 0.1))
})

test_that("extreme units change no test and only scale the intervals", {
  x <- plain_data()
  plain <- ngca(x, 2)
  for (unit in c(1e170, 1e-160)) {
    units <- c(unit, 1, unit, 1, 1)
    fit <- ngca(x * rep(units, each = 500), 2)
    tests <- summary(fit)$variables
    expect_equal(tests, summary(plain)$variables, tolerance = 1e-3)
    expect_equal(confint(fit) * units, confint(plain), tolerance = 1e-3)
    expect_equal(
      variable_arrows(fit, "coefficients"),
      variable_arrows(plain, "coefficients"),
      tolerance = 1e-3
    )
  }
})
