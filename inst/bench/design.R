# Series, subjects, weights and covariates: false signal, power, coverage, the
# telling of series from sorted tables, and cost.
#
#   Rscript inst/bench/design.R level|coverage|survey|cost [runs]
#   Rscript inst/bench/design.R sorted <folder with bench/groups.R>
source("inst/bench/common.R")
arguments <- commandArgs(trailingOnly = TRUE)

noise <- function(n, p, draw = stats::rnorm) matrix(draw(n * p), n)

filtered <- function(n, p, weights, method, draw = stats::rnorm) {
  rows <- stats::filter(noise(n + 500, p, draw), weights, method, sides = 1)
  unclass(rows)[-(1:500), , drop = FALSE]
}

ar <- function(n, p, phi, ...) filtered(n, p, phi, "recursive", ...)

# A series whose margins are Gaussian, with variance 1.
unit_ar <- function(n, p, phi) ar(n, p, phi) * sqrt(1 - phi^2)

as_gamma <- function(u) stats::qgamma(stats::pnorm(u), 3)

subjects <- function(sizes, p, within) {
  id <- rep(seq_along(sizes), sizes)
  x <- sqrt(within) * noise(length(sizes), p)[id, ] +
    sqrt(1 - within) * noise(length(id), p)
  list(x = x, id = id)
}

# Rows of `x` are drawn with a chance that follows its last column.
selected <- function(x, chance) {
  chances <- chance(x[, ncol(x)])
  kept <- stats::runif(nrow(x)) < chances
  list(x = x[kept, ], weights = 1 / chances[kept])
}

fit_case <- function(case, ...) {
  if (!is.list(case)) case <- list(x = case)
  mixing <- noise(ncol(case$x), ncol(case$x))
  case$x <- case$x %*% mixing
  fit <- suppressWarnings(do.call(ngca, c(case, list(...))))
  list(fit = fit, x = case$x, truth = solve(mixing), weights = case$weights)
}

over_cases <- function(cases, runs, measure) {
  do.call(rbind, Map(function(name, draw) {
    set.seed(1)
    means <- rowMeans(rbind(replicate(runs, measure(draw()))), na.rm = TRUE)
    data.frame(case = name, runs, t(means))
  }, names(cases), cases))
}

level <- function(runs) {
  band <- cos(-30:30 * 0.6) * cos(-30:30 * pi / 62)^2
  phis <- c(0.3, 0.5, 0.8, 0.95, 0.98, -0.6, -0.9)
  cases <- c(
    lapply(stats::setNames(phis, paste("AR", phis)), function(phi) {
      function() ar(2000, 8, phi)
    }),
    "MA 1" = function() filtered(2000, 8, c(1, 1), "convolution"),
    "MA 19" = function() filtered(2000, 8, rep(1, 20), "convolution"),
    "band-passed" = function() filtered(2000, 8, band, "convolution"),
    "seasonal" = function() ar(2000, 8, c(rep(0, 11), 0.9)),
    "2 smooth, 6 white" = function() cbind(ar(2000, 2, 0.97), noise(2000, 6)),
    "AR 0.9, 200 rows" = function() ar(200, 4, 0.9),
    "AR 0.9, 50,000 rows" = function() ar(5e4, 4, 0.9),
    "random walk" = function() ar(2000, 6, 1),
    "100 subjects of 10" = function() subjects(rep(10, 100), 6, 0.8),
    "unbalanced" = function() subjects(1 + stats::rgeom(100, 0.08), 6, 0.5),
    "weights, smooth" = function() selected(noise(4000, 5), stats::plogis),
    "weights, strata" = function() {
      selected(noise(8000, 5), function(u) ifelse(u > 0.5, 0.8, 0.08))
    },
    "power: gamma(3) innovations, AR 0.8" = function() {
      cbind(ar(4000, 1, 0.8, function(n) stats::rgamma(n, 3)), ar(4000, 5, 0.8))
    },
    "power: gamma(3) margin, AR 0.8" = function() {
      cbind(as_gamma(unit_ar(4000, 1, 0.8)), ar(4000, 5, 0.8))
    }
  )
  over_cases(cases, runs, function(case) {
    fit <- fit_case(case)$fit
    c(series = fit$serial, d_above_0 = fit$d > 0, d_is_1 = fit$d == 1)
  })
}

coverage <- function(runs) {
  with_signal <- function(case) {
    case$x[, 1L] <- as_gamma(case$x[, 1L])
    case
  }
  series <- function(n, phi) with_signal(list(x = unit_ar(n, 6, phi)))
  cases <- list(
    "AR 0.5" = function() series(2000, 0.5),
    "AR 0.8" = function() series(4000, 0.8),
    "AR 0.95" = function() series(8000, 0.95),
    "AR 0.8, gamma innovations" = function() {
      cbind(ar(4000, 1, 0.8, stats::rexp), ar(4000, 5, 0.8))
    },
    "100 subjects of 10" = function() {
      with_signal(subjects(rep(10, 100), 6, 0.5))
    },
    "200 subjects, unbalanced" = function() {
      with_signal(subjects(1 + stats::rgeom(200, 0.1), 6, 0.8))
    },
    "weights, smooth" = function() {
      selected(with_signal(list(x = noise(4000, 6)))$x, stats::plogis)
    },
    "weights, strata" = function() {
      x <- with_signal(list(x = noise(6000, 6)))$x
      selected(x, function(u) ifelse(u > 0.5, 0.8, 0.2))
    }
  )
  over_cases(cases, runs, function(case) {
    run <- fit_case(case, d = 1)
    truth <- run$truth[, 1L]
    share <- if (is.null(run$weights)) rep(1, nrow(run$x)) else run$weights
    inner <- truth %*% stats::cov.wt(run$x, share, method = "ML")$cov
    target <- truth * drop(inner %*% coef(run$fit)) / drop(inner %*% truth)
    limits <- confint(run$fit, axes = FALSE)
    region <- ngca_region(run$fit)
    c(
      region = in_region(region, truth),
      confint = mean(limits[, 1L] <= target & target <= limits[, 2L]),
      wrong_subspace = in_region(region, run$truth[, 2L])
    )
  })
}

# Standard errors beside those of refits under the survey package's replicate
# weights.
survey <- function(runs) {
  cases <- list("80 clusters, weighted" = function() {
    case <- subjects(rep(25, 80), 4, 0.5)
    case$x[, 1L] <- case$x[, 1L] + 3 * (stats::runif(2000) < 0.4)
    c(case, list(weights = exp(stats::rnorm(80, sd = 0.5))[case$id]))
  })
  over_cases(cases, runs, function(case) {
    fit <- do.call(ngca, c(case, d = 1))
    design <- survey::as.svrepdesign(type = "bootstrap", survey::svydesign(
      ~id, weights = ~weights, data = data.frame(case[c("id", "weights")])
    ), replicates = 100)
    refits <- survey::withReplicates(design, function(weights, data) {
      basis <- coef(ngca(case$x, start = fit, weights = weights, id = case$id))
      c(basis * sign(sum(basis * coef(fit))))
    })
    ratio <- summary(fit)$std_errors[-1L] / survey::SE(refits)[-1L]
    c(errors_over_replicates = mean(ratio), least = min(ratio))
  })
}

sorted <- function(shared) {
  source(file.path(shared, "bench", "groups.R"))
  is_series <- function(x) suppressMessages(ngca(x, 0))$serial
  set.seed(1)
  do.call(rbind, Map(function(name, load) {
    set <- load()
    rows <- sample(nrow(set$x))
    keys <- c(list(set$group[rows]), asplit(set$x[rows, ], 2L))
    taken <- vapply(keys, function(key) {
      is_series(set$x[rows[order(key)], ])
    }, NA)
    data.frame(
      set = name, series_as_shipped = is_series(set$x), sorts = length(keys),
      sorts_taken_for_series = sum(taken)
    )
  }, names(group_sets), group_sets))
}

cost <- function(runs) {
  do.call(rbind, Map(function(n, p) {
    x <- seeded_case("mixture", n, p, 1L)$x
    covariates <- data.frame(batch = gl(4, 1, n), age = stats::rnorm(n))
    options <- list(
      plain = list(serial = FALSE), detection = list(),
      serial = list(serial = TRUE),
      id = list(id = rep(seq_len(n / 10), each = 10), serial = FALSE),
      weights = list(weights = stats::runif(n, 1, 3), serial = FALSE),
      adjust = list(adjust = covariates, serial = FALSE)
    )
    seconds <- time_side_by_side(lapply(options, function(option) {
      function() do.call(ngca, c(list(quote(x), 2, threads = 1), option))
    }), runs)
    data.frame(n, p, seconds = seconds[[1L]], t(seconds[-1L] / seconds[[1L]]))
  }, c(1000, 1e4, 1e5, 1e6), c(10, 30, 20, 50)))
}

parts <- c("level", "coverage", "survey", "sorted", "cost")
part <- match.arg(arguments[[1L]], parts)
value <- c(arguments, 200)[[2L]]
if (part != "sorted") value <- as.integer(value)
save_results(get(part)(value), paste0("design-", part), timed = part == "cost")
