# The named signals of ngca_sim(). Each draws n rows of a bivariate law with
# mean zero and identity covariance. Seeded benchmarks depend on the order in
# which random numbers are used here.

gaussian_matrix <- function(n, p) {
  values <- stats::rnorm(as.double(n) * p)
  dim(values) <- c(n, p)
  values
}

random_signs <- function(n) sample(c(-1, 1), n, replace = TRUE)

on_circle <- function(angle) cbind(cos(angle), sin(angle))

with_random_angle <- function(radius) {
  radius * on_circle(stats::runif(length(radius), 0, 2 * pi))
}

# Adds Gaussian noise to centres of a known variance, and standardises.
with_noise <- function(centres, variance, sd = 1) {
  centres <- matrix(centres, ncol = 2L)
  (centres + sd * gaussian_matrix(nrow(centres), 2L)) / sqrt(variance + sd^2)
}

named_signals <- list(
  mixture = function(n) with_noise(3 * random_signs(2 * n), 9),
  super = function(n) with_random_angle(stats::rgamma(n, 2) / sqrt(3)),
  sub = function(n) with_random_angle(2 * sqrt(stats::runif(n))),
  super_sub = function(n) {
    size <- stats::rexp(n)
    laplace <- size * random_signs(n) / sqrt(2)
    uniform <- sqrt(3) * (stats::runif(n) - (size > log(2)))
    matrix(c(laplace, uniform), n)
  },
  gamma = function(n) matrix(stats::rgamma(2 * n, 4) / 2 - 2, n),
  t5 = function(n) matrix(stats::rt(2 * n, 5) * sqrt(3 / 5), n),
  clusters = function(n) {
    corner <- sample.int(3L, n, replace = TRUE)
    with_noise(2.5 * on_circle(2 * pi * corner / 3), 2.5^2 / 2)
  },
  no_kurtosis = function(n) {
    # A Bernoulli variable with variance 1/6 has no excess kurtosis.
    chance <- 1 / 2 - sqrt(1 / 12)
    with_noise(4 * ((stats::runif(2 * n) < chance) - chance), 16 / 6)
  },
  ring = function(n) with_noise(with_random_angle(rep(1, n)), 1 / 2, sd = 0.2),
  exponential = function(n) matrix(stats::rexp(2 * n) - 1, n)
)
