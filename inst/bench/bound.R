# The default estimator's mean error at n = 10,000 against the information
# bound, (q / d) tr((J - I)^-1) / n, for the signals whose J is finite.
source("inst/bench/common.R")

# J of a mixture of round Gaussians, per axis, by simulation.
mixture_information <- function(means, weights, sd, draws = 2e5) {
  from <- sample(nrow(means), draws, TRUE, weights)
  v <- means[from, , drop = FALSE] + stats::rnorm(draws * ncol(means), sd = sd)
  closeness <- sweep(tcrossprod(v, means), 2L, rowSums(means^2) / 2) / sd^2
  shares <- sweep(exp(closeness), 2L, weights, "*")
  mean((v - shares %*% means / rowSums(shares))^2) / sd^4
}

on_circle <- function(count, radius, sd) {
  angle <- 2 * pi * seq_len(count) / count
  means <- radius * cbind(cos(angle), sin(angle))
  mixture_information(means, rep(1, count), sd) * (radius^2 / 2 + sd^2)
}

set.seed(1)
share <- (3 - sqrt(3)) / 6
information <- c(
  mixture = 10 * mixture_information(cbind(c(-3, 3)), c(1, 1), 1),
  super = 1.5, gamma = 2, t5 = 1.25, clusters = on_circle(3, 2.5, 1),
  no_kurtosis = (1 + 16 * share * (1 - share)) *
    mixture_information(cbind(c(0, 4)), c(1 - share, share), 1),
  ring = on_circle(60, 1, 0.2)
)

n <- 10000
p <- 10
runs <- 100
results <- do.call(rbind, Map(function(signal, information) {
  errors <- vapply(seq_len(runs), function(run) {
    sim <- seeded_case(signal, n, p, run)
    latent_error(sim, ngca(sim$x, 2))
  }, numeric(1))
  bound <- (p - 2) / (information - 1) / n
  data.frame(
    signal, n, p, runs, information, bound, ratio = mean(errors) / bound,
    ratio_se = stats::sd(errors) / sqrt(runs) / bound
  )
}, names(information), information))
save_results(results, "bound", timed = FALSE)
