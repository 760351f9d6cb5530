x <- plain_data(900)

# A reader and a global helper that each have their own `columns`.
shadowed_fit <- function() {
  helper <- eval(quote(function(x, i) x[seq(i, 900, 3), columns]), globalenv())
  list2env(list(columns = 1:4, load_rows = helper), globalenv())
  on.exit(rm("columns", "load_rows", envir = globalenv()))
  own <- list2env(list(columns = c(2, 3, 1), x = x), parent = globalenv())
  ngca_shards(1:3, eval(quote(function(i) load_rows(x, i)[, columns]), own), 1)
}

test_that("each function of a reader sees its own variables", {
  expect_identical(rownames(coef(shadowed_fit())), c("b", "c", "a"))
})

test_that("workers see the same variables, or the reader is refused", {
  skip_on_cran()
  skip_if_not_installed("future")
  expected <- coef(shadowed_fit())
  plan <- future::plan(future::multisession, workers = 2)
  old <- options(ngca.test.scale = 2)
  on.exit({
    future::plan(plan)
    options(old)
  })
  expect_identical(coef(shadowed_fit()), expected)
  reader <- eval(
    quote(function(i) x[i + 1:300, ] * getOption("ngca.test.scale", 1)),
    list2env(list(x = x), parent = globalenv())
  )
  expect_error(ngca_shards(c(0, 300), reader), "other rows on a worker")
})
