# A signal mixed into the `variables` of otherwise correlated Gaussian columns.
sparse_data <- function(signal = "exponential", n = 300, p = 40) {
  block <- ngca_sim(signal, n, 4)
  noise <- gaussian_matrix(n, p - 4) + rnorm(n) / 2
  shuffle <- sample(p)
  x <- cbind(block$x, noise)[, shuffle]
  colnames(x) <- paste0("v", seq_len(p))
  list(x = x, signal = block$signal, variables = which(shuffle <= 4))
}

signal_error <- function(case, fit) {
  1 - mean(cancor(predict(fit), case$signal)$cor^2)
}

standardised <- function(x) unname(scale(x))[, ] * sqrt(nrow(x) / (nrow(x) - 1))

standard_table <- function(x) standardise_table(scan_table(as_table(x), 1L), 1L)

quick_control <- default_control(1L)
