# Data as users bring them, for every method.

x <- plain_data()
frame <- as.data.frame(x)

for (method in every_method) {
  fit <- ngca(x, 2, method)
  scores <- unname(predict(fit))
  named <- function(claim) paste0(method, ": ", claim)

  test_that(named("scores are white and hold the signal"), {
    expect_white(scores)
    expect_lt(unexplained(x[, "b"], scores), 0.1)
    expect_equal(dimnames(coef(fit)), list(colnames(x), c("NG1", "NG2")))
    expect_true(fit$converged)
    expect_false(grepl("no signal|alone|left out", printed(fit)))
  })

  test_that(named("a constant column gets no weight"), {
    late <- rbind(cbind(x, k = 0.1), c(NA, 1, 1, 1, 1, 7))
    expect_message(with_k <- ngca(late, 2, method), "constant column `k`")
    expect_equal(coef(with_k)["k", ], c(NG1 = 0, NG2 = 0))
    expect_same_scores(predict(with_k), scores)
  })

  test_that(named("collinear data are fitted inside their span"), {
    shares <- exp(x) / rowSums(exp(x))
    for (flat in list(x - rowMeans(x), shares, cbind(x[, -5], x[, 1]))) {
      expect_message(
        inside <- suppressWarnings(ngca(flat, 1, method)), "rank 4"
      )
      expect_white(predict(inside))
      expect_lt(max(abs(coef(inside))), 1e3)
    }
  })

  test_that(named("incomplete rows follow na.action"), {
    gaps <- rbind(c(NA, 1:4), x, c(1:4, NaN))
    omitted <- ngca(gaps, 2, method)
    expect_same_scores(predict(omitted), scores)
    expect_match(printed(omitted), "2 rows left out")
    padded <- ngca(~., gaps, 2, method = method, na.action = na.exclude)
    expect_equal(unname(which(is.na(predict(padded)[, 1]))), c(1, 502))
    expect_same_scores(predict(padded)[2:501, ], scores)
  })

  test_that(named("row and column order, offsets and units do not matter"), {
    rows <- sample(500)
    expect_same_scores(quiet_scores(x[rows, 5:1], 2, method), scores[rows, ])
    expect_same_scores(quiet_scores(x + 1e8, 2, method), scores)
    units <- rep(10^c(-150, 150, 0, -9, 12), each = 500)
    expect_no_message(scaled <- ngca(x * units, 2, method))
    expect_same_scores(predict(scaled), scores)
  })

  test_that(named("d may be 0, 1 or the rank"), {
    for (d in c(0, 1, 5)) {
      edge <- ngca(x, d, method)
      expect_equal(dim(coef(edge)), c(5, d))
      expect_equal(dim(predict(edge, x[1, , drop = FALSE])), c(1, d))
      expect_equal(fitted(edge) + residuals(edge), x)
    }
    expect_match(printed(edge), "support only 2 of the 5")
    expect_match(printed(ngca(x, 0, method)), "no signal")
  })

  test_that(named("a wild row is named if it makes a component"), {
    wild <- x
    wild[7, ] <- 1e8 * c(1, -2, 3, 1, 2)
    expect_no_message(odd <- suppressWarnings(ngca(wild, 3, method)))
    expect_white(predict(odd), 1e-6)
    if (max(abs(predict(odd)[7, ])) > 22) {
      expect_match(printed(odd), "due to row 7[.]")
    }
  })

  test_that(named("ties, repeats and 0/1 columns give a sensible fit"), {
    tied <- list(x[rep(1:100, 5), ], round(x, 1), cbind(x, z = rep(0:1, 250)))
    for (data in tied) {
      expect_white(suppressWarnings(quiet_scores(data, 2, method)))
    }
  })

  test_that(named("noise is not presented as signal"), {
    noise <- suppressWarnings(ngca(x[, 3:5], 1, method))
    expect_match(printed(noise), "no signal")
  })

  test_that(named("the iteration limit is reported"), {
    expect_warning(
      cut <- ngca(x, 2, method, max_iter = 1),
      class = "ngca_not_converged"
    )
    expect_false(cut$converged)
    expect_match(printed(cut), "did not converge")
  })

  test_that(named("a forked child agrees, and the seed is left alone"), {
    skip_on_os("windows")
    seed <- .Random.seed
    expect_identical(coef(ngca(x, 2, method, threads = 1)), coef(fit))
    expect_identical(.Random.seed, seed)
    forked <- parallel::mclapply(1:2, function(i) coef(ngca(x, 2, method)),
      mc.cores = 2
    )
    expect_identical(forked[[2]], coef(fit))
  })
}

test_that("arguments may be positional or named in both interfaces", {
  expected <- coef(ngca(x, 2))
  expect_equal(coef(ngca(d = 2, x = frame)), expected)
  expect_equal(coef(ngca(~., frame, 2)), expected)
  expect_equal(coef(ngca(~., d = 2, data = frame)), expected)
  expect_equal(coef(ngca(data = frame, ~., d = 2)), expected)
  expect_equal(coef(ngca(formula = ~., data = frame, d = 2)), expected)
  expect_equal(with(frame, coef(ngca(~ a + b + c + e + g, d = 2))), expected)
})

test_that("bad arguments say what is allowed", {
  for (d in list(-1, 2.5, NA, 6, "2", 1:2)) {
    expect_error(ngca(x, d), "`d` must be a whole number from 0 to")
  }
  expect_error(ngca(x[0, ], 1), "0 complete rows")
  expect_error(ngca(frame[0], 1), "0 columns")
  expect_error(ngca(x, 1, center = numeric(5)), "both `center` and `cov`")
  expect_error(ngca(x, 1, centre = 0), "`centre`.*allows.*center")
  expect_error(ngca(~., frame, 1, maxiter = 3), "`maxiter`.*max_iter")
  expect_error(ngca(x, 1, "ica"), "efficient")
  expect_error(ngca(x, 1, "chf", 5), "must be named")
  expect_error(ngca(x, 1, threads = 0), "`threads` must be")
  expect_error(ngca(diag(1L, 2003, 2001), 1), "at most 2000 variables")
  expect_error(ngca(matrix(1, 9, 2), 1), "Every column is constant")
  expect_error(
    ngca(matrix(rnorm(2400), 30), 2), "n = 30 for p = 80.*rank = k.*sparse"
  )
})

test_that("start takes a basis, matched by name, or a fit", {
  fit <- ngca(x, 2)
  for (start in list(fit, coef(fit)[5:1, ], diag(5)[, 1:2])) {
    again <- ngca(x, start = start)
    expect_lt(max(subspace_dist(again, fit)$angles), 0.1)
    expect_false(grepl("support|no signal", printed(again)))
  }
  expect_error(ngca(x, 1, start = fit), "d = 1")
  expect_error(ngca(x, start = matrix(1, 5, 2)), "linearly independent")
  expect_error(ngca(x, start = 1:4), "5 variables, not 4")
})

test_that("update() refits in both interfaces", {
  expect_equal(update(ngca(x, 2), d = 1)$d, 1)
  smaller <- update(ngca(~., frame, 2), ~ . - g)
  expect_equal(coef(smaller), coef(ngca(x[, 1:4], 2)))
})
