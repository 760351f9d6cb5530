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
  tall <- list(
    source = ngca:::as_table(x), whitening = white, control = list(threads = 2L)
  )
  cubic <- matrix(.Call(ngca:::C_margin_nodes)^3, 256, 5)
  margins <- ngca:::margin_pass(tall, diag(5), cubic, before = 4L)
  together <- ngca:::marginal_evidence(white$y)
  clear <- together > 50
  expect_gte(sum(clear), 1)
  expect_equal(margins$evidence[clear], together[clear], tolerance = 1e-4)
})
