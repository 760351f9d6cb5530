# Data for the benchmarks of `sparse = TRUE`. The Gaussian variables form a
# chain with correlation 0.5 between neighbours. Two of them are mixed with the
# signal into four variables, by a random matrix of condition number 10, and the
# columns are then shuffled. `rotated` makes that matrix orthogonal, so that no
# correlation hints at the four.
sparse_case <- function(signal, n, p, run, rotated = FALSE) {
  set.seed(1000 * run + p)
  block <- ngca::ngca_sim(signal, n, 4)
  noise <- matrix(rnorm(n * (p - 2)), n)
  for (j in 2:(p - 2)) {
    noise[, j] <- 0.5 * noise[, j - 1] + sqrt(0.75) * noise[, j]
  }
  inside <- sample(p - 2, 2)
  if (rotated) block$mixing <- qr.Q(qr(block$mixing))
  mixed <- cbind(block$signal, noise[, inside]) %*% block$mixing
  shuffle <- sample(p)
  list(
    x = unname(cbind(mixed, noise[, -inside])[, shuffle]),
    signal = block$signal, variables = which(shuffle <= 4)
  )
}

# The mean squared sine of the angles between the scores and the signal.
score_error <- function(case, fit) {
  1 - mean(cancor(predict(fit), case$signal)$cor^2)
}
