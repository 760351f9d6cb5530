test_that("the test for adding a variable is the regression's F test", {
  set.seed(1)
  case <- sparse_data()
  table <- standard_table(case$x)
  model <- fit_variables(table, case$variables, quick_control, case$signal)
  log_p <- addition_log_p(table, model)
  score <- estimated_score(model, model$x %*% model$fit$whitener)
  others <- seq_len(40)[-case$variables]
  direct <- vapply(others, function(j) {
    anova(lm(case$x[, j] ~ model$x), lm(case$x[, j] ~ model$x + score))$Pr[[2]]
  }, 0)
  expect_equal(exp(log_p[others]), direct)
  expect_true(all(log_p[case$variables] == 0))
})

test_that("steps add what is missing and drop what is needless", {
  set.seed(2)
  case <- sparse_data("mixture", 600)
  table <- standard_table(case$x)
  start <- c(case$variables[1:3], seq_len(40)[-case$variables][1:6])
  model <- fit_variables(table, start, quick_control, case$signal)
  model <- add_and_drop(table, model, quick_control)
  expect_setequal(model$variables, case$variables)
  expect_true(model$complete)
})
