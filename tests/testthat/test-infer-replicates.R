seeded_bootstrap <- function(fit) {
  set.seed(2)
  list(vcov(fit, "bootstrap", replicates = 60), runif(1))
}

test_that("replicates follow the seed and not the plan", {
  skip_if_not_installed("future")
  skip_on_cran()
  set.seed(1)
  fit <- ngca(ngca_sim("ring", 200, 4)$x, 2, threads = 1)
  serial <- seeded_bootstrap(fit)
  expect_identical(seeded_bootstrap(fit), serial)
  expect_false(identical(vcov(fit, "bootstrap", 60), serial[[1]]))
  old <- future::plan(future::multisession, workers = 2)
  on.exit(future::plan(old))
  expect_identical(seeded_bootstrap(fit), serial)
})

test_that("replicates report their progress", {
  skip_if_not_installed("progressr")
  set.seed(1)
  fit <- ngca(ngca_sim("ring", 100, 3)$x, 2, "chf")
  old <- options(progressr.enable = TRUE)
  on.exit(options(old))
  done <- 0
  withCallingHandlers(seeded_bootstrap(fit), progression = function(update) {
    if (update$type == "update") done <<- done + update$amount
  })
  expect_equal(done, 60)
})

test_that("refits that fail are counted aloud", {
  set.seed(3)
  x <- cbind(runif(60), rnorm(60), c(1, numeric(59)))
  fit <- ngca(x, 1, "chf", start = c(0, 0, 1))
  flaky <- function(drawn, fit, y) if (drawn < 0.2) abort("No rank.") else drawn
  expect_warning(
    kept <- run_replicates(40, function() runif(1), flaky, fit, x),
    "of 40 refits failed"
  )
  expect_gte(min(unlist(kept)), 0.2)
  expect_error(run_replicates(5, function() 0, flaky, fit, x), "No rank")
})
