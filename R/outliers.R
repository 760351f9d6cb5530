# Components that a few rows make on their own.

most_lone_rows <- 10L

# For each component, the rows that alone make it non-Gaussian, if any. `u` has
# the scores of all n rows or of a fair sample, and `extreme` has the `scores`
# and numbers (`rows`) of a set that includes the farthest rows.
lone_rows <- function(u, extreme, n) {
  lapply(seq_len(ncol(u)), function(k) {
    extreme$rows[lone_positions(u[, k], extreme$scores[, k], n)]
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
