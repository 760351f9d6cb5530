x <- plain_data()

test_that("a saved fit works in a new process", {
  skip_on_cran()
  files <- replicate(3, tempfile())
  on.exit(unlink(files))
  fits <- lapply(every_method, function(method) ngca(x, 2, method))
  saveRDS(c(fits, list(ngca(~ scale(a) + b + c, x, 2))), files[1])
  use <- function(fit) {
    list(predict(fit), residuals(fit), capture.output(fit), nobs(fit))
  }
  script <- c(
    "library(ngca); files <- commandArgs(TRUE); use <-", deparse(use),
    "saveRDS(lapply(readRDS(files[1]), use), files[2])"
  )
  writeLines(script, files[3])
  system2(file.path(R.home("bin"), "Rscript"), shQuote(files[c(3, 1, 2)]))
  expect_equal(readRDS(files[2]), lapply(readRDS(files[1]), use))
})

test_that("a fit without its data predicts, and says what it cannot do", {
  fit <- ngca(x, 2)
  dropped <- fit
  dropped$data <- NULL
  for (light in list(dropped, ngca(x, 2, keep_data = FALSE))) {
    expect_null(light[["data"]])
    expect_equal(predict(light, x), predict(fit))
    expect_equal(printed(light), printed(fit))
    expect_error(predict(light), class = "ngca_no_data")
  }
})

test_that("the kept sample holds the whitened rows that it names", {
  fit <- ngca(plain_data(9000), 2)
  kept <- fit$sample
  expect_equal(nrow(kept), 4000)
  expect_equal(kept[, ], whitened_rows(fit)[attr(kept, "rows"), ])
})

test_that("a fit of another format is refused", {
  fit <- ngca(x, 1)
  fit$format_version <- 99L
  expect_error(predict(fit), "later version")
})

test_that("a formula fit without its data saves none of them", {
  saved_size <- function(n) {
    frame <- as.data.frame(plain_data(n))
    length(serialize(ngca(~., frame, 2, keep_data = FALSE), NULL))
  }
  expect_lt(saved_size(1e5), 1e5 * 5 * 8 / 10)
})

test_that("data that were changed in place give no scores", {
  skip_if_not_installed("data.table")
  edits <- list(
    function(table) data.table::set(table, 3L, "a", 0.5),
    function(table) data.table::setorderv(table, "c")
  )
  for (edit in edits) {
    table <- data.table::as.data.table(x)
    fits <- list(ngca(table, 2), ngca(~., table, 2), pfc(table, x[, 1]^2))
    data.table::set(table, j = "further", value = 1)
    expect_equal(predict(fits[[1]]), predict(ngca(x, 2)))
    edit(table)
    for (fit in fits) expect_error(predict(fit), class = "ngca_data_changed")
  }
})
