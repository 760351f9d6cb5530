# Figures differ in their last digits between machines; the words must not.
without_figures <- function(lines) {
  figure <- "(< ?)?-?([0-9]+([.][0-9]+|(?=e-)|(?= [(][0-9])))(e-?[0-9]+)?"
  gsub(" +", " ", gsub(figure, "#", lines, perl = TRUE))
}

test_that("fits print what a reader must know", {
  x <- plain_data()
  gaps <- replace(x, c(3, 1020), c(NA, 60))
  expect_snapshot(transform = without_figures, {
    ngca(x)
    ngca(x, 3)
    ngca(x[, 3:5])
    ngca(x[, 1:2])
    ngca(gaps)
    ngca(x[c(1:500, 1:90), ])
    ngca(x, sparse = TRUE)
    ngca_shards(list(1:99, 100:500), function(rows) x[rows, ])
    summary(ngca(x, 2))
    ngca_dim(x)
    ngca_region(ngca(x, 2))
  })
})

# As plain output, which every version of testthat records alike.
said <- function(code) {
  show <- function(condition) {
    writeLines(c(class(condition)[[1L]], trimws(conditionMessage(condition))))
    tryInvokeRestart("muffleMessage")
    tryInvokeRestart("muffleWarning")
  }
  invisible(tryCatch(
    withCallingHandlers(code, message = show, warning = show),
    error = show
  ))
}

test_that("messages and errors name their cause", {
  x <- plain_data()
  expect_snapshot({
    said(ngca(cbind(x, k = 1, twice = 2 * x[, 1]), 2, max_iter = 1))
    said(ngca(x, 6))
    said(ngca(iris))
    said(ngca(x[1:5, ]))
    said(ngca(x, efort = 2))
    said(ngca(x, center = 1:5))
    said(ngca_dim(x, method = "cutoff", sparse = TRUE))
    said(predict(ngca(x, 2), x[, -2]))
    said(confint(ngca(x, 2, sparse = TRUE)))
  })
})

test_that("sixty components print in a screen, and their summary in two", {
  set.seed(1)
  x <- matrix(rexp(60 * 1500), 1500)
  x[, 1:20] <- rbinom(20 * 1500, 1, 0.5)
  fit <- ngca(x, 60)
  lines <- capture.output(print(fit))
  expect_lte(length(lines), 30)
  expect_match(lines, "discrete +20 ", all = FALSE)
  expect_match(lines, "skewed +40 ", all = FALSE)
  long <- capture.output(print(summary(fit)))
  expect_lte(length(long), 60)
  expect_lte(max(nchar(c(lines, long))), 80)
  expect_output(print(summary(fit), components = "NG55"), "59 more components")
})

test_that("groups and odd rows point to the functions for them", {
  set.seed(2)
  x <- cbind(runif(1000), rnorm(1000), rnorm(1000))
  expect_false(grepl("ngca_", printed(ngca(x))))
  expect_match(printed(ngca(replace(x, 1001, 40))), "ngca_outliers")
  expect_match(printed(ngca(cbind(x, rnorm(1000, c(0, 5))))), "ngca_clusters")
  plane <- printed(ngca(diag(9, 3, 2)[1:1000 %% 3 + 1, ] + x[, 2:3]))
  expect_match(plane, "dependent [(]clusters[)].*ngca_clusters")
})
