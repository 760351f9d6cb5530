odd_states <- function() {
  x <- state.x77
  x["Ohio", "Frost"] <- NA
  x["Texas", "Life Exp"] <- 7.09
  ngca_outliers(x)
}

test_that("print counts the rows and lists the oddest", {
  odd <- odd_states()
  text <- printed(odd)
  expect_match(text, paste(sum(odd$outlier, na.rm = TRUE), "outliers in 49"))
  expect_match(text, "1 row not scored")
  expect_match(text, "Texas.*Life Exp.*Alaska.*Area")
  expect_output(print(odd, top = 1), "and \\d+ more")
  expect_match(printed(ngca_outliers(faithful)), "No outliers.*highest scores")
  expect_output(print(ngca_outliers(faithful, faithful[0, ])), "in 0 rows")
})

test_that("a subset is a plain data frame", {
  odd <- odd_states()
  parts <- list(head(odd), odd[1:2], subset(odd, outlier), odd[-1, -1])
  for (part in parts) {
    expect_s3_class(part, "data.frame", exact = TRUE)
    expect_null(attr(part, "cutoff"))
  }
  expect_identical(odd["Alaska", "score"], odd$score[2])
  odd$score <- NULL
  expect_output(print(odd), "Wyoming")
  expect_error(plot(odd), "no scores", class = "ngca_error")
})

test_that("the plot labels the flagged rows and no others", {
  odd <- odd_states()
  labels <- function(...) intersect(state.name, drawn_text(drawn(plot(...))))
  expect_identical(labels(odd), state.name[which(odd$outlier)])
  expect_identical(labels(odd, top = 1), "Texas")
  expect_identical(labels(odd, xlim = c(40, 50)), "Texas")
  text <- drawn_text(drawn(plot(ngca_outliers(faithful), main = "Geyser")))
  expect_setequal(text, c("Geyser", "Row", "Score"))
})
