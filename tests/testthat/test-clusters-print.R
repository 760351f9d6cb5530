test_that("the print names the groups' variables and what to beware of", {
  x <- iris[1:4]
  x[7, 1] <- 46
  x[9, 2] <- NA
  text <- paste(capture.output(ngca_clusters(x, 1:3)), collapse = " ")
  expect_match(text, "3 groups (chosen from the data) in 4", fixed = TRUE)
  expect_match(text, "low Petal.Length")
  expect_match(text, "1 row left out")
  expect_match(text, "row 7.", fixed = TRUE)
  set.seed(1)
  noise <- gaussian_rows(200, 2)
  expect_output(print(ngca_clusters(noise)), "no distinct groups")
  expect_output(print(ngca_clusters(noise, 2)), "not distinct")
})

test_that("the summary's differences are in deviations within groups", {
  fit <- ngca_clusters(faithful, 1:3)
  about <- summary(fit)
  parts <- split(faithful$waiting, fit$cluster)
  within <- sqrt(weighted.mean(sapply(parts, var), lengths(parts)))
  gap <- (mean(parts[[1]]) - mean(parts[[2]])) / within
  expect_equal(unname(about$differences["waiting", ]), c(gap, -gap))
  expect_identical(about$groups$size, tabulate(fit$cluster))
  expect_output(print(about, top = 1), "and 1 more.*2 .* yes .* <-")
  expect_output(print(summary(ngca_clusters(faithful, 1))), "Support")
})
