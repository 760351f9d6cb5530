# A mixture of t laws in a space. Its `ridge` is a share of each variable's
# variance, and its `pooling` the weight, in rows, of the pooled scatter in each
# group's own.

# Heavy enough that odd rows pull little, and near the Gaussian in efficiency.
group_df <- 8
most_em_steps <- 500L

# Rows added to each group's count. They keep a wide group from being worn down
# to the tail of a narrow one, and count for nothing in large data.
most_evening <- c(share = 0.3, rows = 30)
evening_rows <- function(n, k) min(most_evening * c(n / k, 1))

# `start` is the rows' labels, or a mixture.
fit_mixture <- function(space, start, k, ridge, pooling, max_iter = 100L,
                        tolerance = 1e-4, threads = 1L, posteriors = FALSE,
                        evening = evening_rows(nrow(space$y), k),
                        df = group_df) {
  q <- ncol(space$y)
  labels <- if (!is.list(start)) start
  if (!is.list(start)) {
    start <- list(
      shares = numeric(k), means = matrix(0, q, k),
      scatters = array(0, c(q, q, k))
    )
  }
  model <- list(
    shares = start$shares, means = start$means, scatters = start$scatters,
    ridge = ridge_matrix(space, ridge), noise = space$noise, df = df,
    pooling = pooling, evening = 1 + evening
  )
  control <- list(
    max_iter = max_iter, tolerance = tolerance, posteriors = posteriors,
    threads = threads
  )
  .Call(C_t_mixture, space$y, model, labels, control)
}

# The last term keeps a scatter positive definite whatever the groups are.
ridge_matrix <- function(space, ridge) {
  space$noise + diag(ridge / space$values + 1e-6, length(space$values))
}

has_all_groups <- function(mixture) {
  all(tabulate(mixture$labels, length(mixture$shares)) > 0L)
}

pooled_scatter <- function(mixture) {
  q <- nrow(mixture$means)
  matrix(matrix(mixture$scatters, q * q) %*% mixture$shares, q)
}

# A row for each mean, in coordinates where the pooled scatter is the identity.
round_centres <- function(mixture) {
  crossprod(mixture$means, inverse_root(pooled_scatter(mixture)))
}

# U with U' a U the identity.
inverse_root <- function(a) backsolve(chol(a), diag(nrow(a)))

# The entropy of the groups' shares, less twice that of a row's posteriors. The
# factor makes it about 0 for the halves of one Gaussian.
group_information <- function(labels, mixture) {
  shares <- tabulate(labels) / length(labels)
  -sum(shares * log(shares + (shares == 0))) -
    2 * mixture$entropy / length(labels)
}

# Empirical Bayes: the weight of an inverse Wishart prior, centred on the pooled
# scatter, under which the groups' own scatters are likeliest. That law takes
# the rows to be Gaussian. Real scatters are noisier, which would pass for a
# difference between groups, so the weight is tripled.
estimate_pooling <- function(space, labels, k, ridge) {
  q <- ncol(space$y)
  ridge <- ridge_matrix(space, ridge)
  sizes <- tabulate(labels, k)
  sums <- lapply(which(sizes > 0L), function(g) {
    y <- space$y[labels == g, , drop = FALSE]
    cross_product(y - rep(colMeans(y), each = nrow(y))) + nrow(y) * ridge
  })
  root <- inverse_root(Reduce(`+`, sums) / sum(sizes))
  weights <- 2^seq(0, 16, by = 0.5)
  df <- weights + q + 1
  log_gamma <- function(a) rowSums(lgamma(outer(a, seq_len(q) - 1L, `-`) / 2))
  evidence <- Map(function(own, size) {
    ratios <- eigen(crossprod(root, own %*% root), TRUE, TRUE)$values
    after <- df + size - 1
    log_gamma(after) - log_gamma(df) + df * q / 2 * log(weights) -
      after / 2 * rowSums(log(outer(weights, abs(ratios), `+`)))
  }, sums, sizes[sizes > 0L])
  3 * weights[[which.max(Reduce(`+`, evidence))]]
}
