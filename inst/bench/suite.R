# A second suite, of other dimensions, sizes and kinds of signal than the ten
# named ones. Each cell has its signal, n and p.

noise <- function(n, d, sd = 1) matrix(stats::rnorm(n * d, sd = sd), n)
laplace <- function(n) stats::rexp(n) - stats::rexp(n)
bimodal <- function(n, gap) gap * stats::rbinom(n, 1, 0.5) + stats::rnorm(n)

banana <- function(n) {
  along <- stats::rnorm(n)
  cbind(along, along^2 + stats::rnorm(n, sd = 0.7))
}

helix <- function(n) {
  turn <- stats::runif(n, 0, 4 * pi)
  cbind(cos(turn), sin(turn), turn / 5) + noise(n, 3, 0.15)
}

simplex <- function(n) {
  parts <- matrix(stats::rgamma(4 * n, 1.5), n)
  parts[, 1:3] / rowSums(parts)
}

# Each variable's spread follows the one before.
volatile <- function(n) {
  v <- noise(n, 5)
  for (j in 2:5) v[, j] <- v[, j] * sqrt(0.6 + 0.4 * v[, j - 1]^2)
  v
}

blocks <- function(n) {
  cbind(
    banana(n), helix(n), stats::runif(n), stats::rchisq(n, 5), laplace(n)
  )
}

# Scales a signal to be white, so that errors weigh its directions alike.
cell <- function(signal, n, p) {
  white <- function(n) {
    v <- scale(as.matrix(signal(n)), scale = FALSE)
    v %*% solve(chol(stats::cov(v)))
  }
  list(signal = white, n = n, p = p)
}

second_suite <- list(
  uniform = cell(stats::runif, 200, 6),
  lognormal = cell(function(n) stats::rlnorm(n, sdlog = 0.5), 500, 10),
  poisson = cell(function(n) stats::rpois(n, 2), 1000, 15),
  rare_cluster = cell(
    function(n) 5 * stats::rbinom(n, 1, 0.03) + stats::rnorm(n), 2000, 20
  ),
  banana_laplace = cell(function(n) cbind(banana(n), laplace(n)), 300, 8),
  simplex = cell(simplex, 500, 8),
  helix = cell(helix, 1000, 10),
  spherical_t = cell(
    function(n) noise(n, 3) / sqrt(stats::rchisq(n, 6)), 2000, 12
  ),
  strong_weak = cell(function(n) {
    cbind(bimodal(n, 12), stats::rt(n, 8), stats::rgamma(n, 15))
  }, 5000, 15),
  six_clusters = cell(function(n) {
    5 * diag(1, 6, 5)[sample(6, n, TRUE), ] + noise(n, 5)
  }, 1000, 12),
  assorted = cell(function(n) {
    cbind(
      stats::runif(n), stats::rexp(n), stats::rt(n, 5), bimodal(n, 4),
      stats::rbinom(n, 3, 0.3)
    )
  }, 2000, 20),
  volatile = cell(volatile, 5000, 15),
  switches = cell(function(n) {
    matrix(stats::rbinom(8 * n, 1, 0.3), n) + noise(n, 8, 0.1)
  }, 500, 12),
  common_shock = cell(function(n) {
    matrix(stats::rgamma(8 * n, 3), n) * stats::rgamma(n, 20)
  }, 2000, 16),
  blocks = cell(blocks, 3000, 20)
)
