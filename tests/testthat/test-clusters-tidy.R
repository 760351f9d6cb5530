skip_if_not_installed("generics")
skip_if_not_installed("tibble")

test_that("tidy() and glance() are tibbles of the fit", {
  fit <- ngca_clusters(iris[1:4], 2:3)
  tidied <- generics::tidy(fit)
  expect_s3_class(tidied, "tbl_df")
  cells <- cbind(paste(tidied$cluster), tidied$term)
  expect_equal(tidied$mean, fit$means[cells])
  expect_identical(as.list(generics::glance(fit)[c("k", "nobs")]), list(
    k = 3L, nobs = 150L
  ))
})

test_that("augment() follows reordered and missing rows", {
  data <- iris
  data[4, 1] <- NA
  fit <- ngca_clusters(data[1:4], 3)
  whole <- generics::augment(fit, data)
  expect_identical(as.integer(whole$.cluster)[-4], unname(fit$cluster))
  expect_equal(whole$.probability[-4], unname(apply(fit$probabilities, 1, max)))
  expect_true(is.na(whole$.cluster[4]))
  added <- c(".cluster", ".probability", ".fittedNG1", ".fittedNG2")
  turned <- generics::augment(fit, data[150:1, ])
  expect_equal(turned[added], whole[150:1, added])
  few <- generics::augment(fit, newdata = data[c(1, 99), ])
  expect_equal(few[added], whole[c(1, 99), added])
})

test_that("a series with a gap keeps its groups beside its scores", {
  x <- ts(faithful)
  x[5, 1] <- NA
  fit <- ngca_clusters(x, 2)
  expect_identical(predict(fit, x, "cluster"), unname(fit$cluster))
  rows <- generics::augment(fit)
  expect_identical(as.integer(rows$.cluster), unname(fit$cluster))
  expect_equal(rows$.fittedNG1, c(predict(fit)[, 1]))
  expect_length(drawn_points(drawn(plot(fit)))$x, 271)
})
