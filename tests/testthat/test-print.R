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
