# Components that a few rows make on their own.

most_lone_rows <- 10L

# For each component, the labels of the rows that alone make it non-Gaussian.
# The estimate's `scores` are of a fair sample, and its `extreme` rows include
# the farthest ones.
lone_rows <- function(estimate, rotation, source) {
  extreme <- estimate$extreme
  far <- product(extreme$scores, rotation)
  lapply(seq_len(ncol(far)), function(k) {
    at <- lone_positions(estimate$scores %*% rotation[, k], far[, k], source$n)
    if (is.null(extreme$shard)) {
      return(row_labels(source, extreme$rows[at]))
    }
    paste(extreme$rows[at], "of", extreme$shard[at], recycle0 = TRUE)
  })
}

lone_positions <- function(u, extreme, n) {
  limit <- -stats::qnorm(0.01 / n)
  most <- min(most_lone_rows, ceiling(n / 20))
  far <- which(abs(extreme) > limit / 2)
  far <- utils::head(far[order(-abs(extreme[far]))], most + 1L)
  # The spread of the other rows, as each far row in turn joins those left out.
  left <- n - seq_along(far)
  middle <- -cumsum(extreme[far]) / left
  variance <- pmax((n - cumsum(extreme[far]^2)) / left - middle^2, 1e-12)
  count <- max(0L, which((extreme[far] - middle)^2 > limit^2 * variance))
  if (count == 0L || count > most) {
    return(integer())
  }
  far <- far[seq_len(count)]
  rest <- u[abs(u) < abs(extreme[far[count]]) * (1 - 1e-9)]
  owed <- -n / 2 * log(variance[count])
  if (owed > 4 * n * rest_negentropy(rest)) far else integer()
}

rest_negentropy <- function(u) {
  u <- u - mean(u)
  spread <- sqrt(mean(u^2))
  if (spread < 1e-12) 0 else negentropy(matrix(u / spread))
}
