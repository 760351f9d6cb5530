test_that("signals that only all the rows show are found and counted", {
  set.seed(8)
  n <- 3e5
  cluster <- rnorm(n) + 5 * (seq_len(n) <= 0.0005 * n)
  tails <- rt(n, 30)
  x <- cbind(cluster, tails, runif(n), matrix(rnorm(9 * n), n))
  x <- x %*% matrix(rnorm(144), 12)
  for (fit in list(ngca(x), ngca(x, 3))) {
    expect_equal(fit$d, 3)
    expect_lt(unexplained(cluster, predict(fit)), 0.03)
    expect_lt(unexplained(tails, predict(fit)), 0.03)
    expect_false(grepl("support|due to", printed(fit)))
  }
})

test_that("evidence from blocks of rows is that of the rows together", {
  x <- plain_data(3000)
  white <- ngca:::whiten_data(x)
  job <- list(
    source = as_table(x), sample = white, whitening = white$whitening,
    control = list(threads = 2L)
  )
  cubic <- matrix(.Call(ngca:::C_margin_nodes)^3, 256, 5)
  margins <- ngca:::margin_pass(job, diag(5), cubic, before = 4L)
  together <- ngca:::marginal_evidence(white$y)
  clear <- together > 50
  expect_gte(sum(clear), 1)
  expect_equal(margins$evidence[clear], together[clear], tolerance = 1e-4)
})

test_that("a faint axis has a score, and errors of the right size", {
  set.seed(3)
  ratios <- replicate(6, {
    x <- cbind(rt(1e5, 30), matrix(rnorm(9e5), 1e5))
    fit <- ngca(x, 1)
    errors <- summary(fit)$std_errors
    mean((coef(fit) / errors)[-1]^2)
  })
  expect_equal(mean(ratios), 1, tolerance = 0.5)
})

test_that("a score drawn from a log ratio is minus its slope", {
  nodes <- margin_nodes()
  score <- with_margins(NULL, cbind(sin(nodes / 2)))
  u <- cbind(-30:30 / 10)
  expect_lt(max(abs(score_values(score, u)$value + cos(u / 2) / 2)), 0.05)
})

test_that("each direction of a pass follows its own log ratio", {
  set.seed(1)
  x <- matrix(runif(3000, -2, 2), ncol = 3)
  powers <- outer(margin_nodes(), 2:4, `^`)
  sums <- table_margin_sums(as_table(x), numeric(3), diag(3), powers, 1L)
  slopes <- cbind(2 * x[, 1L], 3 * x[, 2L]^2, 4 * x[, 3L]^3)
  expect_equal(utils::tail(sums, 3L), crossprod(x, slopes),
    tolerance = 0.01, ignore_attr = TRUE
  )
})
