covariate_data <- function(x) {
  n <- nrow(x)
  data <- data.frame(x,
    batch = sample(c("u", "v", "w"), n, TRUE), age = runif(n, 20, 70)
  )
  data$c <- data$c + 8 * (data$batch == "v")
  data$e <- data$e + data$age / 5
  data
}
data <- covariate_data(plain_data(600))

test_that("an adjusted fit is the fit of the residuals, by every route", {
  for (n in c(600, 3e4)) {
    data <- covariate_data(plain_data(n))
    x <- as.matrix(data[1:5])
    expected <- ngca(residuals(lm(x ~ batch + age, data)))
    parts <- split(data, data$batch)
    fits <- list(
      ngca(data, adjust = ~ batch + age), ngca(x, adjust = data[6:7]),
      ngca(~., data, adjust = ~ batch + age),
      ngca_shards(parts, identity, adjust = c("batch", "age"))
    )
    for (fit in fits) {
      scores <- predict(fit, data[1:50, 7:1])
      expect_same_scores(scores, predict(expected)[1:50, ], 0.02)
      expect_match(printed(fit), "Adjusted for batch, age")
    }
    expect_same_scores(predict(fits[[1]]), predict(expected), 2e-3)
    expect_verbs(fits[[3]], data[1:5, ])
  }
})

test_that("weights, interactions and redundant covariates are as in lm()", {
  weights <- data$age / 10
  data$same <- "only"
  fit <- ngca(data, 5,
    weights = weights, adjust = ~ batch * poly(age, 2) + same + I(2 * age)
  )
  x <- as.matrix(data[1:5])
  model <- lm(x ~ batch * poly(age, 2), data, weights = weights)
  adjusted <- sweep(fitted(fit, data[1:9, ]), 2, fit$center)
  expect_equal(adjusted, residuals(model)[1:9, ], ignore_attr = TRUE)
})

test_that("new rows need the covariates, with levels that the fit has seen", {
  fit <- ngca(data, 2, adjust = ~ batch + age)
  new <- data[1:3, ]
  expect_error(predict(fit, new[-7]), "`age`", class = "ngca_error")
  new$batch[2] <- NA
  expect_identical(unname(is.na(predict(fit, new)[, 1])), c(FALSE, TRUE, FALSE))
  new$batch[3] <- "z"
  expect_error(predict(fit, new), 'level "z" of `batch`')
  bare <- ngca(unname(as.matrix(data[1:5])), 2, adjust = data[6:7])
  expect_equal(predict(bare, data), predict(fit), ignore_attr = TRUE)
})

test_that("a variable that the covariates explain is constant", {
  data$twice <- 2 * data$age - 90
  expect_message(fit <- ngca(data, adjust = ~ batch + age), "`twice`")
  expect_identical(fit$d, 2L)
})

test_that("many covariates cost degrees of freedom, and make no signal", {
  set.seed(2)
  pairs <- data.frame(pair = gl(200, 2))
  runs <- replicate(30, {
    fit <- ngca(gaussian_matrix(400, 3), adjust = pairs)
    c(fit$d, fit$size)
  })
  expect_lte(sum(runs[1, ] > 0), 2)
  expect_equal(runs[2, 1], 201)
  p_values <- replicate(100, {
    x <- cbind(rexp(60), gaussian_matrix(60, 2))
    fit <- ngca(x, 0, adjust = data.frame(block = gl(20, 3)))
    ngca_test(fit, c(1, 0, 0))$p.value
  })
  expect_lt(mean(p_values < 0.05), 0.12)
})

test_that("a formula may use constants, which new rows need not bring", {
  degree <- 2
  fit <- ngca(data[-6], 2, adjust = ~ poly(age, degree))
  expect_equal(predict(fit, data), predict(fit))
  expect_null(ngca(data[1:5], 2, adjust = data[0])$adjustment)
  expect_error(ngca(data[1:5], adjust = data.frame(k = gl(600, 1))), "`adjust`")
})
