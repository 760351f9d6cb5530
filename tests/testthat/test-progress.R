test_that("a long pass can be interrupted, and leaves the package usable", {
  skip_on_cran()
  # A time limit is raised where an interrupt would be. The pass reads one
  # column many times over, and would take minutes.
  table <- ngca:::table_columns(ngca:::as_table(runif(4e6)), rep(1L, 1500))
  interrupted <- function() {
    setTimeLimit(elapsed = 0.2, transient = TRUE)
    on.exit(setTimeLimit())
    ngca:::mapped_sums(table, numeric(1500), rep(1, 1500), 2L)
  }
  expect_error(interrupted(), "time limit")
  expect_white(predict(ngca(plain_data(), 2)))
})
