test_that("there is a row for each row, with its name and its cause", {
  odd <- ngca_outliers(mistyped())
  expect_s3_class(odd, c("ngca_outliers", "data.frame"), exact = TRUE)
  expect_named(odd, c("score", "outlier", "component", "variables"))
  expect_identical(rownames(odd), paste0("r", 1:300))
  expect_identical(which(odd$outlier), 7L)
  expect_identical(odd$outlier, odd$score > attr(odd, "cutoff"))
  expect_identical(odd$variables[7], "c")
  weights <- attr(odd, "components")[, odd$component[7]]
  expect_named(which.max(abs(weights)), "c")
})

test_that("the classic data sets give their known outliers", {
  expect_identical(flagged(package_data("hbk", "robustbase")[1:3]), 1:14)
  wood <- package_data("wood", "robustbase")
  expect_identical(flagged(wood[1:5]), c(4L, 6L, 8L, 19L))
  bushfire <- package_data("bushfire", "robustbase")
  expect_identical(flagged(bushfire), c(7:11, 31:38))
  octane <- package_data("octane", "rrcov")[-1]
  expect_identical(flagged(ngca(octane, rank = 3)), c(25:26, 36:39))
  expect_identical(flagged(octane, rank = 3), c(25:26, 36:39))
})

test_that("order, units, threads and the seed have no effect", {
  set.seed(1)
  for (n in c(40, 700, 6000)) {
    x <- cbind(with_group(n, 3, 4, 12), rexp(n), rbinom(n, 1, 0.2), rt(n, 3))
    colnames(x) <- letters[1:6]
    rows <- sample(n)
    units <- c(1e-8, -3, 1e9, 1, 2, -1e-3)
    other <- sweep(sweep(x, 2, 100 * rnorm(6), "+"), 2, units, "*")
    other <- other[rows, sample(6)]
    seed <- .Random.seed
    odd <- ngca_outliers(x, threads = 1)
    expect_identical(.Random.seed, seed)
    expect_identical(ngca_outliers(x, threads = 2), odd)
    expect_equal(
      ngca_outliers(other)[TRUE, ], odd[rows, ],
      tolerance = 1e-4, ignore_attr = "row.names"
    )
  }
})

test_that("a matrix, a data frame, a formula and a fit agree", {
  x <- mistyped()
  frame <- as.data.frame(x)
  odd <- ngca_outliers(x)
  expect_equal(ngca_outliers(frame), odd)
  expect_equal(ngca_outliers(~., frame), odd)
  for (d in c(0, 2, 5)) {
    from_fit <- ngca_outliers(ngca(x, d))
    expect_equal(from_fit[-3], odd[-3], tolerance = 1e-5)
    allowed <- if (d == 0) NA else paste0("NG", 1:d)
    expect_true(all(from_fit$component %in% allowed))
  }
  fit <- ngca(x, 3)
  named <- ngca_outliers(fit)$component[7]
  expect_named(which.max(abs(predict(fit)[7, ])), named)
  known <- ngca(x, 1, center = rep(1, 5), cov = diag(5))
  expect_equal(outlier_scores(known), odd$score, tolerance = 1e-5)
  part <- ngca_outliers(~ log(b) + c, frame, subset = a > 0.5)
  expect_identical(rownames(part), rownames(x)[x[, "a"] > 0.5])
})

test_that("incomplete rows keep their place", {
  x <- as.data.frame(mistyped())
  x$a[c(2, 300)] <- NA
  complete <- ngca_outliers(x[-c(2, 300), ])
  own_action <- function(data) na.omit(data)
  for (action in list(na.omit, na.exclude, own_action)) {
    odd <- ngca_outliers(x, na.action = action)
    expect_identical(rownames(odd), rownames(x))
    expect_true(all(is.na(odd[c(2, 300), ])))
    expect_equal(odd[-c(2, 300), ], complete[TRUE, ])
    from_fit <- ngca_outliers(ngca(x, 1, na.action = action))
    expect_identical(rownames(from_fit), rownames(x))
    expect_equal(from_fit$score, odd$score, tolerance = 1e-5)
  }
  expect_error(ngca_outliers(x, na.action = na.fail), "missing values")
})

test_that("repeated row names are made distinct", {
  x <- plain_data(50)
  rownames(x) <- rep(c("a", "b"), 25)
  expect_identical(rownames(ngca_outliers(x))[1:3], c("a", "b", "a.1"))
})

test_that("new rows are scored as the same rows were, one by one", {
  x <- as.data.frame(mistyped())
  odd <- ngca_outliers(x)
  expect_equal(ngca_outliers(x, rev(x)), odd)
  expect_equal(ngca_outliers(x, x[7, ])[TRUE, ], odd[7, ])
  expect_equal(ngca_outliers(x, unname(unlist(x[7, ])))$variables, "c")
  expect_identical(nrow(ngca_outliers(x, x[0, ])), 0L)
  new <- cbind(x[1:3, ], label = "z")
  new$e[2:3] <- c(NA, -20)
  scored <- ngca_outliers(~ a + log(b) + e, x, new)
  expect_identical(scored$outlier, c(FALSE, NA, TRUE))
  expect_identical(scored$variables[3], "e")
  expect_identical(ngca_outliers(x, new[2, ])$score, NA_real_)
  expect_error(ngca_outliers(x, x[-1]), "`a`", class = "ngca_error")
  new$a[1] <- Inf
  expect_error(ngca_outliers(x, new), "infinite", class = "ngca_error")
})

test_that("bad arguments are refused by name", {
  x <- plain_data(50)
  fit <- ngca(x, 1)
  frame <- as.data.frame(x)
  for (name in c("weights", "id", "serial", "adjust", "levle", "d")) {
    extra <- stats::setNames(list(1), name)
    for (input in list(list(x), list(fit), list(~., data = frame))) {
      expect_error(
        do.call(ngca_outliers, c(input, extra)), paste0("`", name, "`"),
        class = "ngca_error"
      )
    }
  }
  expect_error(ngca_outliers(~., frame, weights = a), "`weights`")
  expect_error(ngca_outliers(fit, rank = 2), "`rank`", class = "ngca_error")
  for (level in list(0, 0.95, NA, "a", c(0.1, 0.2))) {
    expect_error(ngca_outliers(x, level = level), "`level`")
  }
  expect_error(ngca_outliers(a ~ b, frame), "no response")
  expect_error(ngca_outliers(iris), "Species", class = "ngca_bad_columns")
  expect_error(ngca_outliers(t(x)), "rank", class = "ngca_too_wide")
})
