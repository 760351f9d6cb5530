fit <- ngca_clusters(iris[1:4], 3)

test_that("new rows get the scores and posteriors of the stored model", {
  x <- as.matrix(iris[c(1, 71, 134), 1:4]) + 0.03
  centred <- sweep(x, 2, fit$center)
  expect_equal(predict(fit, x), centred %*% coef(fit))
  joint <- joint_densities(
    centred %*% fit$space$whitener, fit$mixture,
    noise = fit$space$noise
  )
  expect_equal(
    predict(fit, x, "probability"), joint / rowSums(joint),
    ignore_attr = TRUE
  )
  expect_equal(predict(fit, iris[5:1], "probability"), fit$probabilities)
  expect_equal(fitted(fit), fit$means[fit$cluster, ], ignore_attr = TRUE)
})

test_that("odd new rows give NA, a group or a clear error", {
  x <- iris[1:3, ]
  x[2, 1] <- NA
  x[3, 2] <- 1e305
  expect_identical(unname(is.na(predict(fit, x, "cluster"))), 1:3 == 2)
  expect_equal(sum(predict(fit, x, "probability")[3, ]), 1)
  one <- unlist(iris[1, 1:4])
  expect_identical(predict(fit, one, "cluster"), fit$cluster[1])
  expect_identical(dim(predict(fit, iris[0, ], "probability")), c(0L, 3L))
  x[3, 2] <- Inf
  expect_error(predict(fit, x, "cluster"), "infinite")
  expect_error(predict(fit, iris[-2]), "Sepal.Width")
  expect_error(predict(fit, type = "class"), "`type` must be")
})

test_that("a saved fit without its data still predicts", {
  small <- ngca_clusters(iris[1:4], 3, keep_data = FALSE)
  small <- unserialize(serialize(small, NULL))
  expect_identical(predict(small, type = "cluster"), fit$cluster)
  expect_identical(predict(small, iris), predict(fit))
  expect_error(predict(small), class = "ngca_no_data")
  small$format_version <- 99L
  expect_error(predict(small, iris), "later version")
})

test_that("a fit that 0.2.0 saved gives the same answers", {
  saved <- readRDS(test_path("fixtures", "clusters-format-2.rds"))
  expect_equal(predict(saved$fit, head(faithful)), saved$scores)
  expect_equal(
    predict(saved$fit, faithful, "probability"), saved$fit$probabilities
  )
  expect_output(print(summary(saved$fit)), "2 groups")
})
