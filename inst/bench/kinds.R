# How often summary(fit)$components$kind names a clear source rightly. Each law
# is mixed with a uniform, an exponential and five Gaussian variables, n is
# 2000, d is chosen from the data, and the best matching component is judged.
#
#   Rscript inst/bench/kinds.R [runs]
source("inst/bench/common.R")

runs <- as.integer(c(commandArgs(TRUE), 40L)[[1L]])
n <- 2000

signs <- function() sample(c(-1, 1), n, TRUE)
mixture <- function(means, shares = NULL, sd = 1, noise = rnorm(n)) {
  group <- sample(length(means), n, TRUE, shares)
  means[group] + rep_len(sd, length(means))[group] * noise
}
planted <- function(values) replace(rnorm(n), seq_along(values), values)
circle <- function(angle, radius = 1, sd = 0.1) {
  radius * cbind(cos(angle), sin(angle)) + rnorm(2 * n, sd = sd)
}

laws <- list(
  "few rows" = alist(
    one_at_15 = planted(15), one_at_100 = planted(100),
    three_at_12 = planted(c(12, 13, 14)), both_sides = planted(c(-20, 15, 25)),
    eight_at_20 = planted(rnorm(8, 20))
  ),
  discrete = alist(
    coin = signs(), rare = rbinom(n, 1, 0.05), three = sample(3, n, TRUE),
    die = sample(6, n, TRUE), ten = sample(10, n, TRUE),
    likert = sample(5, n, TRUE, c(1, 2, 4, 6, 3)), poisson_1 = rpois(n, 1),
    poisson_3 = rpois(n, 3), binomial = rbinom(n, 4, 0.5),
    geometric = rgeom(n, 0.4), uneven = sample(c(0, 1, 5, 6.5), n, TRUE)
  ),
  dependent = alist(
    ring = circle(runif(n, 0, 2 * pi)),
    disc = circle(runif(n, 0, 2 * pi), sqrt(runif(n)), 0),
    triangle = circle(sample(3, n, TRUE) * 2 * pi / 3, sd = 0.2),
    pentagon = circle(sample(5, n, TRUE) * 2 * pi / 5),
    parabola = outer(runif(n, -1, 1), 1:2, `^`) + rnorm(2 * n, sd = 0.08),
    spiral = local({
      angle <- runif(n, 0, 4 * pi)
      circle(angle, angle, 0.3)
    }),
    radial_laplace = circle(runif(n, 0, 2 * pi), rexp(n), 0),
    radial_t3 = matrix(rnorm(2 * n), n) / sqrt(rchisq(n, 3))
  ),
  clusters = alist(
    apart_3.5 = mixture(c(0, 3.5)), apart_4 = mixture(c(0, 4)),
    apart_6 = mixture(c(0, 6)), apart_30 = mixture(c(0, 30)),
    fifth = mixture(c(0, 5), c(4, 1)), twentieth = mixture(c(0, 6), c(19, 1)),
    fiftieth = mixture(c(0, 8), c(49, 1)), three = mixture(c(0, 5, 10)),
    five = mixture(1:5 * 5), unequal = mixture(c(0, 6), sd = c(0.5, 2)),
    of_t5 = mixture(c(0, 6), noise = rt(n, 5)),
    of_uniforms = mixture(c(0, 1.5), noise = runif(n)),
    of_exponentials = mixture(c(0, 5), noise = rexp(n))
  ),
  skewed = alist(
    exponential = rexp(n), gamma_0.5 = rgamma(n, 0.5), gamma_2 = rgamma(n, 2),
    gamma_6 = rgamma(n, 6), lognormal_0.4 = rlnorm(n, 0, 0.4),
    lognormal_1 = rlnorm(n), gumbel = log(rexp(n)), beta_2_8 = rbeta(n, 2, 8),
    beta_1_3 = rbeta(n, 1, 3), half_normal = abs(rnorm(n)),
    weibull = rweibull(n, 1.5), pareto_4 = runif(n)^-0.25,
    two_rates = rexp(n) - 0.4 * rexp(n), zero_inflated = pmax(rnorm(n), 0),
    bursts = rnorm(n) + rbinom(n, 1, 0.05) * rexp(n, 0.15)
  ),
  "heavy tails" = alist(
    laplace = signs() * rexp(n), t3 = rt(n, 3), t4 = rt(n, 4), t5 = rt(n, 5),
    t2 = rt(n, 2), cubed = rnorm(n)^3, product = rnorm(n) * rnorm(n),
    contaminated = mixture(c(0, 0), c(9, 1), c(1, 4)),
    sparse = rnorm(n) * rbinom(n, 1, 0.2)
  ),
  "light tails" = alist(
    uniform = runif(n), beta_1.5 = rbeta(n, 1.5, 1.5), beta_2 = rbeta(n, 2, 2),
    trapezium = runif(n) + 0.4 * runif(n), sine = sin(runif(n, 0, 2 * pi)),
    blurred = runif(n) + rnorm(n, sd = 0.07),
    quartic = signs() * rgamma(n, 0.25)^0.25,
    truncated = qnorm(runif(n, 0.07, 0.93))
  )
)

kind_found <- function(law, run) {
  set.seed(run)
  source <- as.matrix(eval(law))
  latent <- cbind(source, runif(n), rexp(n), matrix(rnorm(5 * n), n))
  x <- latent %*% matrix(rnorm(ncol(latent)^2), ncol(latent))
  fit <- ngca(x, threads = 1)
  best <- which.max(rowSums(cor(predict(fit), source)^2))
  summary(fit)$components$kind[[best]]
}

results <- do.call(rbind, lapply(names(laws), function(kind) {
  found <- lapply(laws[[kind]], function(law) {
    vapply(seq_len(runs), kind_found, "", law = law)
  })
  data.frame(
    kind = kind, law = names(found), runs = runs,
    right = vapply(found, function(x) mean(x == kind), 0),
    mistaken_for = vapply(found, function(x) toString(setdiff(x, kind)), "")
  )
}))
save_results(results, "kinds", timed = FALSE)
print(tapply(results$right, results$kind, mean))
cat("All laws:", mean(results$right), "\n")
