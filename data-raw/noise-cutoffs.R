# Remakes R/sysdata.rda: the evidence that the search passes in only a small
# share of Gaussian samples. Run it from the package's root folder, against the
# installed package, after any change to the search. It takes a few minutes.

level <- 0.03
dimensions <- c(1, 2, 3, 5, 8, 12, 20, 32, 50, 100)
rows_per_dimension <- c(1.25, 2, 4, 10, 30, 100, 400, 2000)
most_rows <- 24000

# What may have been found already, when a later component is looked for.
earlier_signals <- list(
  function(n) sample(c(-3, 3), n, TRUE) + stats::rnorm(n),
  function(n) matrix(stats::rexp(2 * n), n),
  function(n) matrix(stats::rt(2 * n, 3), n),
  function(n) matrix(stats::runif(3 * n), n)
)

noise_evidence <- function(n, q, later) {
  signal <- if (later) sample(earlier_signals, 1L)[[1L]](n + 2)
  k <- if (later) NCOL(signal) else 0L
  x <- cbind(signal, matrix(stats::rnorm((n + 2 * later) * q), ncol = q))
  white <- ngca:::whiten_data(x, threads = 1L)
  known <- ngca:::whiten_basis(diag(1, k + q, k), white$whitening)
  # Infinite cutoffs keep the search from stopping early.
  found <- .Call(
    ngca:::C_search, white$y, known, k + 1L, FALSE, rep(Inf, k + q),
    list(effort = 1, threads = 1L)
  )
  found$evidence[[k + 1L]]
}

# A log Bayes factor's upper tail is close to exponential, which gives a far
# quantile from few runs.
cutoff <- function(n, q, later) {
  runs <- round(max(40, min(600, 1.5e6 / (n * (q + 10)))))
  evidence <- replicate(runs, noise_evidence(n, q, later))
  if (runs >= 400) {
    return(stats::quantile(evidence, 1 - level, names = FALSE))
  }
  knee <- stats::quantile(evidence, 0.7, names = FALSE)
  knee + mean(evidence[evidence > knee] - knee) * log(0.3 / level)
}

# Past `most_rows` the last value stands; cutoffs fall as rows are added.
cutoff_table <- function(later) {
  t(vapply(dimensions, function(q) {
    n <- pmin(ceiling(rows_per_dimension * (q + 3)), most_rows)
    values <- vapply(unique(n), cutoff, numeric(1), q, later)
    message(q, ": ", toString(round(values, 1L)))
    round(values[match(n, unique(n))], 2L)
  }, rows_per_dimension))
}

# Each entry has Monte Carlo error. To keep it on the safe side, none may lie
# below a smooth surface through them all, raised by half a nat.
smoothed <- function(table) {
  cells <- expand.grid(q = dimensions, ratio = log(rows_per_dimension))
  model <- stats::lm(
    as.vector(table) ~ (q + poly(log(q), 2)) * poly(ratio, 3), cells,
    weights = 1 / (q + 10)
  )
  pmax(table, round(unname(stats::fitted(model)) + 0.5, 2L))
}

set.seed(20140501)
noise_table <- list(
  dimensions = dimensions, rows_per_dimension = rows_per_dimension,
  first = smoothed(cutoff_table(FALSE)), later = smoothed(cutoff_table(TRUE))
)
save(noise_table, file = "R/sysdata.rda", compress = "xz", version = 2L)
