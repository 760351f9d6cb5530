flowers <- iris[1:4]

test_that("the scatter plot shows each row in its group's colour", {
  fit <- ngca(flowers, 2)
  drawing <- drawn(plot(fit, iris$Species, main = "Flowers"))
  points <- drawn_points(drawing)
  turn <- order(predict(fit)[, 1])
  expect_equal(as.matrix(points[1:2]), predict(fit)[turn, ], ignore_attr = TRUE)
  expect_equal(nrow(unique(data.frame(points$col, iris$Species[turn]))), 3)
  expect_true(all(c("setosa", "NG2", "Flowers") %in% drawn_text(drawing)))
})

test_that("every d plots, and leaves par() and the generator alone", {
  set.seed(1)
  seed <- .Random.seed
  kept <- c("mfrow", "mar", "oma", "cex", "xpd", "las")
  for (d in 0:4) {
    fit <- ngca(flowers, d)
    drawing <- drawn({
      before <- par(kept)
      expect_identical(expect_silent(plot(fit, iris$Species)), fit)
      expect_identical(par(kept), before)
    })
    expect_length(drawing$C_plot_new, c(2, 1, 1, 9, 16)[d + 1])
  }
  expect_identical(.Random.seed, seed)
})

test_that("groups follow the rows when some are incomplete", {
  flowers[c(2, 70), 1] <- NA
  for (action in c(na.omit, na.exclude)) {
    for (keep in c(TRUE, FALSE)) {
      fit <- ngca(flowers, 2, na.action = action, keep_data = keep)
      shown <- shown_rows(fit, NULL, NULL, iris$Species)
      expect_identical(shown$group, iris$Species[-c(2, 70)])
      expected <- predict(fit, flowers[-c(2, 70), ])
      expect_equal(shown$scores, expected, ignore_attr = TRUE)
    }
  }
})

test_that("a large fit without its data shows a subsample, with groups", {
  set.seed(2)
  sim <- ngca_sim("mixture", 9000, 3)
  fit <- ngca(sim$x, 2, keep_data = FALSE)
  shown <- shown_rows(fit, 1, NULL, predict(fit, sim$x)[, 1] > 0)
  expect_lt(nrow(shown$scores), 9000)
  expect_identical(shown$group == "TRUE", shown$scores[, 1] > 0)
})

test_that("`newdata` and `components` choose what is shown", {
  fit <- ngca(flowers, 3)
  row <- drawn_points(drawn(plot(fit, components = 3:2, newdata = iris[7, ])))
  expect_equal(c(row$x, row$y), predict(fit)[7, 3:2], ignore_attr = TRUE)
})

test_that("bad arguments are named", {
  fit <- ngca(flowers, 2)
  expect_error(plot(fit, 1:3), "`group` has 3 values for 150 rows")
  expect_error(plot(fit, components = 3), "from 1 to 2")
  expect_error(plot(fit, part = "noise"), "`part`")
  expect_error(plot(fit, newdata = flowers * NA), "no complete rows")
})
