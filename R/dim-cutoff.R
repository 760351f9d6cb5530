# The dimension by Theis, Kawanabe and Mueller's cutoff: MIPP's eigenvalues
# against those that it finds in Gaussian samples of the same size. The cutoff
# is a quantile of each sample's largest eigenvalue; pooling all p of them would
# admit `level` times p false directions.
gaussian_cutoff_dimension <- function(y, control, replicates = 100,
                                      level = 0.05) {
  level <- check_number(level, 1e-4, 0.5)
  replicates <- check_count(replicates, ceiling(1 / level) - 1)
  settings <- c(mipp_control(), list(threads = control$threads))
  p <- ncol(y)
  largest <- vapply(seq_len(replicates), function(replicate) {
    noise <- gaussian_matrix(nrow(y), p)
    white <- whiten_data(noise, threads = control$threads)
    mipp_eigenvalues(white$y, settings)[[1L]]
  }, numeric(1))
  # This order statistic makes the test's level exact, or just under.
  exceeding <- floor(level * (replicates + 1) + 1e-9)
  cutoff <- sort(largest, decreasing = TRUE)[[exceeding]]
  values <- mipp_eigenvalues(y, settings)
  list(d = sum(values > cutoff), evidence = data.frame(
    component = seq_len(p), evidence = values, cutoff = cutoff
  ))
}

# Zero when no vector passes the threshold.
mipp_eigenvalues <- function(y, settings) {
  raw <- .Call(C_mipp_fit, y, 1L, NULL, settings)
  pmax(raw$values, 0) * (raw$extra[[1L]] > 0)
}
