# Components that a few rows make on their own.

most_lone_rows <- 10L

# For each component, the labels of the rows that alone make it non-Gaussian.
lone_rows <- function(estimate, rotation, source) {
  extreme <- estimate$extreme
  far <- product(extreme$scores, rotation)
  weights <- row_weights(extreme$weights, nrow(far))
  lapply(seq_len(ncol(far)), function(k) {
    along <- function(count) {
      product(thin_rows(estimate$scores, count), rotation[, k, drop = FALSE])
    }
    at <- lone_positions(along, far[, k], weights, extreme$n)
    if (is.null(extreme$shard)) {
      return(row_labels(source, extreme$rows[at]))
    }
    paste(extreme$rows[at], "of", extreme$shard[at], recycle0 = TRUE)
  })
}

# `along(count)` gives a fair sample of the n rows, and `extreme` includes the
# farthest ones. Rows are lone if they are outliers of the others, and if they
# owe four times the evidence that the others hold.
lone_positions <- function(along, extreme, weights, n) {
  limit <- -stats::qnorm(0.01 / n)
  size <- abs(extreme)
  if (max(size) <= limit / 2) {
    return(integer())
  }
  most <- min(most_lone_rows, ceiling(n / 20))
  far <- which(size > limit / 2)
  if (length(far) <= most) {
    last <- min(most + 1L, length(size))
    far <- which(-size <= sort.int(-size, partial = last)[last])
  }
  far <- far[order(-size[far], method = "radix")]
  far <- far[seq_len(min(length(far), most + 1L))]
  top <- extreme[far]
  # The spread of the other rows, as each far row in turn joins those left out.
  left <- n - cumsum(weights[far])
  middle <- -cumsum(weights[far] * top) / left
  squares <- n - cumsum(weights[far] * top^2)
  variance <- pmax.int(squares / left - middle^2, 1e-12)
  outlying <- which((top - middle)^2 > limit^2 * variance)
  count <- max(0L, outlying[abs(top[outlying]) > limit / 2])
  if (count == 0L || count > most) {
    return(integer())
  }
  # Beside rows that hold all but a thousandth of the variance, the shape of the
  # others is only what leaks from other components.
  if (variance[count] < 1e-3) {
    return(far[1:count])
  }
  # Other components' lone rows leak into this one, and are not its bulk.
  rest <- function(count) {
    u <- along(count)
    rest_negentropy(u[abs(u) < abs(top[max(outlying)]) * (1 - 1e-9)])
  }
  owed <- -n / 2 * log(variance[max(outlying)])
  # The end of a heavy tail has no gap before it, and owes up to ten times.
  times <- if (isTRUE(abs(top[count + 1L] / top[count]) > 0.75)) 12 else 4
  # Most components are settled by 2,000 rows, which give it to within 0.01.
  allowed <- owed / (times * n)
  lone <- (n < 4000L || rest(2000L) < 2 * allowed + 0.01) && rest(Inf) < allowed
  if (lone) far[1:count] else integer()
}

rest_negentropy <- function(u) {
  u <- u - mean(u)
  spread <- sqrt(mean(u^2))
  if (spread < 1e-12) 0 else negentropy(matrix(u / spread))
}
