skip_if_not_installed("recipes")

flower_recipe <- function(...) {
  plan <- recipes::recipe(Species ~ ., data = iris[-(1:5), ])
  step_ngca(plan, recipes::all_numeric_predictors(), ..., id = "signal")
}

test_that("the step gives the scores and coefficients of ngca()", {
  settings <- list(method = "chf")
  trained <- recipes::prep(flower_recipe(num_comp = 2, options = settings))
  fit <- ngca(iris[-(1:5), 1:4], 2, method = "chf")
  baked <- recipes::bake(trained, iris[1:5, 5:1])
  expect_named(baked, c("Species", "NG1", "NG2"))
  expect_equal(baked$NG2, unname(predict(fit, iris[1:5, ])[, 2]))
  table <- recipes::tidy(trained, 1)
  expect_named(table, c("terms", "value", "component", "id"))
  expect_equal(table$value, coef(fit)[cbind(table$terms, table$component)])
  expect_null(trained$steps[[1]]$res[["data"]])
})

test_that("num_comp is chosen, capped, or zero", {
  width <- function(...) {
    ncol(recipes::bake(recipes::prep(flower_recipe(...)), NULL))
  }
  expect_equal(width(), 1 + ngca_dim(iris[-(1:5), 1:4])$d)
  expect_equal(width(num_comp = 9, keep_original_cols = TRUE), 9)
  expect_equal(width(num_comp = 0), 5)
  expect_error(width(num_comp = 1.5), "num_comp")
})

test_that("an empty selection changes nothing", {
  trained <- recipes::prep(step_ngca(recipes::recipe(~., cars), num_comp = 1))
  expect_equal(as.data.frame(recipes::bake(trained, cars)), cars)
  expect_equal(nrow(recipes::tidy(trained, 1)), 0)
})

test_that("a column is never overwritten", {
  plan <- recipes::recipe(~., cbind(cars, NG1 = 0))
  plan <- step_ngca(plan, "speed", "dist", num_comp = 1)
  expect_error(recipes::prep(plan), "already have NG1")
})

test_that("an untrained step prints, tidies and can be tuned", {
  plan <- flower_recipe()
  printed <- evaluate_promise(print(plan))
  expect_match(toString(printed[c("output", "messages")]), "NGCA extraction")
  expect_identical(recipes::tidy(plan, 1)$value, NA_real_)
  expect_identical(generics::tunable(plan)$name, "num_comp")
  expect_true("ngca" %in% generics::required_pkgs(plan))
  plan$steps[[1]] <- update(plan$steps[[1]], num_comp = 3)
  expect_equal(nrow(recipes::tidy(recipes::prep(plan), 1)), 12)
})

test_that("the number of components is capped at the rank, and set once", {
  data <- data.frame(plain_data(), k = 1)
  plan <- recipes::recipe(~., data)
  step <- step_ngca(plan, recipes::all_numeric(), num_comp = 6)
  expect_length(recipes::bake(suppressMessages(recipes::prep(step)), NULL), 5)
  expect_error(step_ngca(plan, a, options = list(d = 2)), "as `num_comp`")
})

test_that("with `groups` the step gives the scores of ngca_clusters()", {
  skip_if_not_installed("recipes")
  baked <- function(...) {
    plan <- recipes::recipe(Species ~ ., data = iris)
    plan <- step_ngca(plan, recipes::all_numeric_predictors(), ...)
    unname(as.matrix(recipes::bake(recipes::prep(plan), iris)[-1]))
  }
  scores <- unname(predict(ngca_clusters(iris[1:4], 3)))
  expect_equal(baked(groups = 3), scores)
  expect_equal(baked(groups = TRUE, num_comp = 1), scores[, 1, drop = FALSE])
  expect_error(baked(groups = 2.5), "`groups` must be")
})
