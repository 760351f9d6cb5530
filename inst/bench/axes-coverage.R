# Coverage of the 95% intervals that include the axes, for coefficients and
# loadings, once components are matched to their sources in order and sign.
#
#   Rscript inst/bench/axes-coverage.R [runs] [pattern of cases] [output.csv]
#
# The variables are the sources and the Gaussian noise themselves, so each
# coefficient isolates one error: `scale` is a source's weight in its own
# component, `turn` that in another's, and `tilt` that of a noise variable.
# `mixed` is for all the coefficients after a random mixing. The results are in
# the file axes-coverage.csv, with the runs of each case.

library(ngca)
options(ngca.threads = 1L)
arguments <- commandArgs(trailingOnly = TRUE)
runs <- if (length(arguments) > 0L) as.integer(arguments[[1L]]) else 300L
pattern <- if (length(arguments) > 1L) arguments[[2L]] else ""

# Each takes a Gaussian variable to a white source.
laws <- list(
  uniform = function(g) (pnorm(g) - 0.5) * sqrt(12),
  exponential = function(g) -pnorm(g, log.p = TRUE) - 1,
  laplace = function(g) -sign(g) * log(2 * pnorm(-abs(g))) / sqrt(2),
  gamma = function(g) (qgamma(pnorm(g), 4) - 4) / 2,
  t8 = function(g) qt(pnorm(g), 8) * sqrt(6 / 8),
  bimodal = function(g) (2 * sign(g) + rnorm(length(g))) / sqrt(5),
  rare = function(g) {
    (8 * ((g > qnorm(0.99)) - 0.01) + rnorm(length(g))) / sqrt(1.6336)
  }
)

gaussian <- function(n, p) matrix(rnorm(n * p), n)

with_laws <- function(g, sources) {
  for (j in seq_along(sources)) g[, j] <- laws[[sources[[j]]]](g[, j])
  g
}

# Each gives `x`, with the sources first, and further arguments of ngca().
designs <- list(
  plain = function(n, p, sources) list(x = with_laws(gaussian(n, p), sources)),
  series = function(n, p, sources) {
    g <- apply(gaussian(n + 100L, p), 2L, stats::filter, 0.7, "recursive")
    list(x = with_laws(g[-(1:100), ] * sqrt(0.51), sources), serial = TRUE)
  },
  subjects = function(n, p, sources) {
    id <- rep(seq_len(n / 20), each = 20L)
    g <- sqrt(0.4) * gaussian(n / 20, p)[id, ] + sqrt(0.6) * gaussian(n, p)
    list(x = with_laws(g, sources), id = id)
  },
  weights = function(n, p, sources) {
    x <- with_laws(gaussian(2L * n, p), sources)
    chance <- ifelse(x[, 1L] > 0, 0.75, 0.25)
    kept <- runif(2L * n) < chance
    list(x = x[kept, ], weights = 1 / chance[kept])
  },
  covariates = function(n, p, sources) {
    site <- factor(rep_len(1:20, n))
    x <- with_laws(gaussian(n, p), sources) + gaussian(20L, p)[site, ]
    list(x = x, adjust = data.frame(site))
  },
  ring = function(n, p, sources) {
    angle <- runif(n, 0, 2 * pi)
    ring <- sqrt(1.98) * cbind(cos(angle), sin(angle)) + 0.1 * gaussian(n, 2L)
    list(x = cbind(ring, gaussian(n, p - 2L)))
  },
  gaussian = function(n, p, sources) {
    list(x = with_laws(gaussian(n, p), sources[[1L]]))
  }
)

case <- function(sources, n, p, design = "plain", route = "memory") {
  as.list(environment())
}

pairs <- list(
  c("uniform", "exponential"), c("laplace", "laplace"), c("gamma", "bimodal"),
  c("t8", "uniform")
)
three <- c("uniform", "laplace", "gamma")
each <- function(values, make) do.call(c, lapply(values, make))
cases <- c(
  each(c(2000L, 40000L), function(n) {
    each(c(2L, 6L), function(p) lapply(pairs, case, n, p))
  }),
  each(c(3L, 6L), function(p) {
    c(
      list(
        case(three, 40000L, p, route = "shards"),
        case(three, 40000L, p, route = "no data"),
        case(three, 40000L, p, "series", "no data")
      ),
      lapply(c("series", "subjects", "weights", "covariates"), function(kind) {
        case(three, 4000L, p, kind)
      })
    )
  }),
  list(
    case(c("rare", "laplace"), 40000L, 6L), case(three, 500L, 5L),
    case(three, 2000L, 20L), case(rep(names(laws)[1:5], 2L), 2000L, 10L),
    case(rep(names(laws)[1:5], 2L), 40000L, 12L),
    case(pairs[[3L]], 2000L, 4L, route = "chf"),
    case(pairs[[3L]], 2000L, 4L, route = "cumulant"),
    case(c("ring", "ring"), 2000L, 4L, "ring"),
    case(c("ring", "ring"), 40000L, 2L, "ring"),
    case(c("gamma", "gaussian", "gaussian"), 2000L, 3L, "gaussian")
  )
)
names(cases) <- vapply(cases, function(one) {
  sources <- if (length(one$sources) > 3L) "ten" else one$sources
  paste(paste(sources, collapse = "+"), one$n, one$p, one$design, one$route)
}, "")

fit_case <- function(one, data) {
  data$d <- length(one$sources)
  if (one$route == "shards") {
    parts <- split(seq_len(one$n), rep(1:4, each = one$n / 4))
    return(ngca_shards(parts, function(rows) data$x[rows, ], data$d))
  }
  if (one$route == "no data") data$keep_data <- FALSE
  if (one$route %in% c("chf", "cumulant")) data$method <- one$route
  suppressWarnings(do.call(ngca, data))
}

# The signed permutation (p by d) nearest to the sources' `weights`.
matched <- function(weights) {
  d <- ncol(weights)
  left <- abs(weights[seq_len(d), , drop = FALSE])
  truth <- 0 * weights
  for (step in seq_len(d)) {
    at <- arrayInd(which.max(left), dim(left))
    truth[at] <- sign(weights[at])
    left[at[[1L]], ] <- left[, at[[2L]]] <- -1
  }
  truth
}

one_run <- function(run, one) {
  set.seed(run)
  data <- designs[[one$design]](one$n, one$p, one$sources)
  # The estimators are affine equivariant, so mixing needs no second fit.
  mixing <- gaussian(one$p, one$p)
  fit <- fit_case(one, data)
  truth <- matched(coef(fit))
  covers <- function(what) {
    limits <- confint(fit, what = what, replicates = 40L)
    limits[, 1L] <= c(truth) & c(truth) <= limits[, 2L]
  }
  hit <- covers("coefficients")
  map <- kronecker(diag(fit$d), mixing)
  spread <- sqrt(rowSums((map %*% vcov(fit, replicates = 40L)) * map))
  signal <- row(truth) <= fit$d
  c(
    scale = mean(hit[truth != 0]), turn = mean(hit[signal & truth == 0]),
    tilt = mean(hit[!signal]),
    mixed = mean(abs(map %*% c(coef(fit) - truth)) < qnorm(0.975) * spread),
    loadings = mean(covers("loadings")),
    called_loose = any(ngca:::loose_pairs(fit$axes_errors))
  )
}

results <- do.call(rbind, lapply(grep(pattern, names(cases)), function(i) {
  shares <- rowMeans(vapply(seq_len(runs), one_run, numeric(6L), cases[[i]]))
  row <- data.frame(case = names(cases)[[i]], runs, t(round(shares, 3L)))
  message(paste(format(row), collapse = "  "))
  row
}))
if (length(arguments) > 2L) {
  write.csv(results, arguments[[3L]], row.names = FALSE)
}
