pfc_case <- function(n = 200, p = 5) {
  y <- rnorm(n)
  mixing <- random_mixing(p)
  latent <- gaussian_matrix(n, p)
  latent[, 1:2] <- latent[, 1:2] + cbind(2 * y, y^2)
  list(x = latent %*% mixing + 3, y = y, basis = solve(mixing)[, 1:2])
}

test_that("a factor gives the linear discriminants", {
  skip_if_not_installed("MASS")
  lda <- MASS::lda(Species ~ ., iris)$scaling
  for (d in 1:2) {
    expect_same_span(pfc(Species ~ ., iris, d), lda[, seq_len(d)], 1e-8)
  }
})

test_that("a numeric response gives the canonical variates", {
  set.seed(1)
  case <- pfc_case()
  fit <- pfc(case$x, case$y)
  expect_identical(fit$d, 2L)
  reference <- cancor(case$x, outer(case$y, 1:3, "^"))
  expect_same_span(fit, reference$xcoef[, 1:2], 1e-8)
  expect_equal(fit$eigenvalues, reference$cor^2 / (1 - reference$cor^2))
  expect_equal(unname(crossprod(predict(fit))) / 200, diag(2))
})

test_that("the log-likelihood is the sum of the fitted Gaussian densities", {
  set.seed(2)
  case <- pfc_case()
  regression <- lm(case$x ~ poly(case$y, 3))
  centred <- scale(case$x, scale = FALSE)
  explained <- centred - residuals(regression)
  for (error in c("unstructured", "isotropic")) {
    for (d in 1:3) {
      fit <- pfc(case$x, case$y, d, error)
      isotropic <- error == "isotropic"
      loadings <- if (isotropic) t(coef(fit)) else crossprod(
        predict(fit), centred / 200
      )
      rest <- centred - explained %*% coef(fit) %*% loadings
      delta <- if (isotropic) diag(mean(rest^2), 5) else crossprod(rest) / 200
      direct <- -sum(mahalanobis(rest, numeric(5), delta)) / 2 -
        100 * log(det(2 * pi * delta))
      expect_equal(c(logLik(fit)), direct)
    }
    # At full rank it is a regression: 4 coefficients for each variable.
    expect_equal(attr(logLik(fit), "df"), 20 + if (isotropic) 1 else 15)
    expect_equal(BIC(fit), fit$tests$bic[[4]])
  }
})

test_that("the test of the true dimension has uniform p-values", {
  set.seed(3)
  p_values <- replicate(150, {
    y <- rnorm(300)
    x <- gaussian_matrix(300, 4) + outer(y, 1:4)
    c(
      pfc(x, y)$tests$p_value[[2]],
      pfc(x, y, error = "isotropic")$tests$p_value[[2]]
    )
  })
  expect_gt(ks.test(p_values[1, ], "punif")$p.value, 0.01)
  expect_gt(ks.test(p_values[2, ], "punif")$p.value, 0.01)
})

test_that("isotropic errors allow more variables than rows", {
  set.seed(4)
  y <- rnorm(30)
  x <- gaussian_matrix(30, 80) + outer(y, rep(3, 80))
  expect_same_span(pfc(x, y, 1, "isotropic"), rep(1, 80), 0.1)
  expect_error(pfc(x, y, 1), "isotropic")
})

test_that("units, order and redundant columns do not change the scores", {
  set.seed(5)
  case <- pfc_case()
  scores <- predict(pfc(case$x, case$y, 2))
  rows <- sample(200)
  moved <- sweep(case$x, 2, 10^c(-8, 0, 8, 3, 1), "*")[rows, 5:1]
  expect_equal(predict(pfc(moved, case$y[rows] + 1e4, 2)), scores[rows, ])
  expect_message(fit <- pfc(cbind(case$x, 7), case$y, 2), "constant")
  expect_equal(predict(fit), scores)
})

test_that("bad input is refused by name", {
  x <- iris[1:4]
  expect_error(pfc(x, iris$Species, 3), "`d`.*0 to 2")
  expect_error(pfc(x, iris$Species, error = "diagonal"), "`error`")
  expect_error(pfc(x, iris$Species, degre_ = 2), "degre_")
  expect_error(pfc(x, x[[1]]), "among the predictors")
  expect_error(pfc(iris, x[[1]]), "`Species`")
  expect_error(pfc(~., x), "response")
})

test_that("a formula fit can be updated", {
  fit <- update(pfc(mpg ~ ., mtcars[c(1, 3, 4, 6)]), . ~ . - hp)
  expect_equal(coef(fit), coef(pfc(mpg ~ disp + wt, mtcars)))
})
