# Fits the two constants of `score_allowance` in R/infer-calibration.R, so that
# 95% Wald regions cover as near 95% as they can in each cell of the ten named
# signals. Run it from the package's root folder, against the installed package,
# after any change to the score or its steps. It takes about two minutes.
#
# inst/bench/coverage.R checks the result on other data sets, and with "suite"
# and "tall" on signals that play no part here.
source("inst/bench/common.R")

sizes <- data.frame(
  n = c(200, 1000, 1000), p = c(10, 10, 30), runs = c(400, 300, 200)
)

# What the constants act on, with the true tilt of the fit's own axes.
fit_summary <- function(fit, truth) {
  tilt <- ngca:::tilt_between(fit$basis, truth)
  tilt <- tilt %*% crossprod(fit$basis, fit$frame)
  c(
    fit[c("d", "rank", "size", "covariance", "details")],
    list(evidence = as.list(fit$evidence), squares = crossprod(tilt))
  )
}

# The fits whose search succeeded, or none if under half did.
simulate_cell <- function(signal, n, p, runs) {
  fits <- lapply(seq_len(runs), function(run) {
    sim <- seeded_case(signal, n, p, run)
    fit <- suppressWarnings(ngca(sim$x, 2L))
    if (latent_error(sim, fit) < 0.3) {
      fit_summary(fit, ngca:::whiten_basis(sim$basis, fit))
    }
  })
  if (mean(lengths(fits) > 0L) >= 0.5) fits[lengths(fits) > 0L]
}

# How far inside the region the truth is, as a Gaussian quantile.
margin_of <- function(fit, constants) {
  df <- ngca:::score_df(fit, constants)
  scale <- sqrt(ngca:::score_widening(fit, constants) / ngca:::t_variance(df))
  size <- fit$d * (fit$rank - fit$d)
  distance <- sum(solve(fit$covariance * tcrossprod(scale)) * fit$squares)
  qnorm(0.95) - qnorm(pf(distance / size, size, df))
}

# Coverage is smoothed for the optimiser. On the logit scale 90% is as bad as
# 97.5%, and the factor 0.99 keeps a cell without a miss finite.
fit_constants <- function(cells) {
  loss <- function(logs) {
    covered <- vapply(cells, function(fits) {
      mean(plogis(vapply(fits, margin_of, 0, exp(logs)) / 0.15))
    }, 0)
    sum((qlogis(0.99 * covered) - qlogis(0.99 * 0.95))^2)
  }
  start <- log(c(bias = 10, noise = 3))
  signif(exp(optim(start, loss, control = list(reltol = 0.01))$par), 2L)
}

grid <- merge(data.frame(signal = signal_names), sizes)
cells <- Map(simulate_cell, grid$signal, grid$n, grid$p, grid$runs)
print(fit_constants(cells[lengths(cells) > 0L]))
