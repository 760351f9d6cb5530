set.seed(9)
x <- ngca_sim("super_sub", 4e4, 6)$x
colnames(x) <- letters[1:6]
x <- x[order(x[, 1]), ]
pieces <- split(seq_len(4e4), findInterval(seq_len(4e4), c(2, 40, 3e3, 3e4)))
pooled <- ngca(x, 2)

save_shards <- function(blocks) {
  files <- vapply(blocks, function(block) tempfile(fileext = ".rds"), "")
  Map(saveRDS, blocks, files, compress = FALSE)
  unname(files)
}

blocks <- lapply(pieces, function(rows) x[rows, , drop = FALSE])
blocks[[3]] <- as.data.frame(rbind(blocks[[3]][, 6:1], NA))
files <- save_shards(c(blocks, list(x[0, ])))

test_that("uneven, sorted and shuffled shards give the pooled fit", {
  fit <- ngca_shards(files, readRDS, 2)
  expect_equal(nobs(fit), 4e4)
  expect_equal(fit$center, colMeans(x))
  expect_white(predict(fit, x))
  expect_lt(max(subspace_dist(fit, pooled)$angles), 0.03)
  expect_match(printed(fit), "in 6 shards.*1 row left out")
  expect_error(predict(fit), class = "ngca_no_data")
  expect_equal(ngca_shards(files, readRDS)$d, 2)
})

test_that("few rows give exactly the pooled fit", {
  small <- plain_data()
  fit <- ngca_shards(list(1:99, 100:500), function(rows) small[rows, ], 2)
  expect_same_scores(predict(fit, small), predict(ngca(small, 2)))
})

test_that("a bad shard is named, and nothing is fitted", {
  bad <- list(
    "lacks column `f`" = x[1:9, -6], "column `z`" = cbind(x[1:9, ], z = 1),
    "infinite" = x[1:9, ] / 0, "numeric matrix" = NULL
  )
  for (cause in names(bad)) {
    error <- expect_error(
      ngca_shards(c(files, save_shards(bad[cause])), readRDS, 2), cause
    )
    expect_match(conditionMessage(error), "shard 7")
  }
  failing <- function(file) if (file == "lost") stop("gone") else readRDS(file)
  expect_error(ngca_shards(c(files, "lost"), failing), "7 \\(lost\\): gone")
  drifting <- function(i) x[1:99, ] * (as.double(Sys.time()) %% 1000)
  expect_error(ngca_shards(1:2, drifting, 1), "shard 1: it changed")
  expect_error(ngca_shards(x, identity), "`shards` must be")
  expect_error(ngca_shards(files, "readRDS"), "`read` must be")
})

test_that("worker processes give the same fit, and a death names its shard", {
  skip_on_cran()
  skip_if_not_installed("future")
  expected <- coef(ngca_shards(files, readRDS, 2))
  old <- future::plan(future::multisession, workers = 2)
  on.exit(future::plan(old))
  expect_identical(coef(ngca_shards(files, readRDS, 2)), expected)
  fatal <- function(file) if (file == "fatal") quit("no") else readRDS(file)
  environment(fatal) <- baseenv()
  expect_error(
    ngca_shards(append(files, "fatal", 1), fatal, 2), "use shard 2 \\(fatal\\)"
  )
})

test_that("a shard that is shuffled or edited inside its range has changed", {
  small <- plain_data()
  reads <- 0
  edited <- function(i) {
    reads <<- reads + 1
    replace(small, 7, 0.5 + reads / 100)
  }
  expect_error(ngca_shards(1, edited), "it changed")
  expect_error(ngca_shards(1, function(i) small[sample(500), ]), "it changed")
})

test_that("empty shards are skipped, and unnamed ones must be unambiguous", {
  small <- plain_data()
  empty <- as.data.frame(array("", c(0, 5), list(NULL, letters[1:5])))
  parts <- list(empty, unname(small[1:200, ]), small[201:500, ])
  expect_equal(coef(ngca_shards(parts, identity, 2)), coef(ngca(small, 2)),
    tolerance = 1e-4
  )
  expect_error(
    ngca_shards(c(parts, list(small[, 5:1])), identity), "no column names"
  )
})

unlink(files)
