# The default region when d is less than the data hold: real tables, simulated
# near ties, and time.
#
#   Rscript inst/bench/rivals.R <folder> [parts]
#
# The parts are real, ties and speed. <folder> has bench/groups.R and
# bench/recordings.R, which define the tables and credit their sources. The
# rules were developed on the "main" tables and on swiss, and not on the others
# "held back", which come from R, MASS and mlbench.
source("inst/bench/common.R")
options(ngca.threads = 1L)

arguments <- commandArgs(TRUE)
folder <- arguments[[1L]]
parts <- arguments[-1L]
if (length(parts) == 0L) parts <- c("real", "ties", "speed")
sets <- new.env()
for (file in c("groups.R", "recordings.R")) {
  sys.source(file.path(folder, "bench", file), sets)
}

quiet_fit <- function(x, d) suppressWarnings(suppressMessages(ngca(x, d)))

share_held <- function(region, bases) {
  mean(vapply(bases, in_region, NA, region = region))
}

random_bases <- function(fit, count) {
  replicate(count, simplify = FALSE, {
    fit$whitener %*% matrix(rnorm(fit$rank * fit$d), fit$rank)
  })
}

held_back <- function() {
  list(
    quakes = datasets::quakes, swiss = datasets::swiss,
    states = datasets::state.x77, boston = MASS::Boston[-4],
    glass = MASS::fgl[1:9], pima = MASS::Pima.te[1:7], cpus = MASS::cpus[2:8],
    crime = MASS::UScrime[-2],
    ionosphere = sets$cran_data("mlbench", "Ionosphere")[3:34],
    vowel = sets$cran_data("mlbench", "Vowel")[2:10]
  )
}

# `refits` is the share of 40 fits without 2% of the rows that the region holds,
# and `ellipsoid` the same for the Wald region alone.
dropped_rows <- function(x, d) {
  set.seed(2)
  fit <- quiet_fit(x, d)
  refits <- replicate(40L, simplify = FALSE, {
    coef(quiet_fit(x[-sample(nrow(x), ceiling(0.02 * nrow(x))), ], d))
  })
  region <- ngca_region(fit)
  data.frame(
    d = d, type = region$type, rivals = length(region$rivals),
    refits = share_held(region, refits),
    ellipsoid = share_held(ngca_region(fit, type = "wald"), refits),
    random = share_held(region, random_bases(fit, 40L))
  )
}

if ("real" %in% parts) {
  main <- lapply(sets$group_sets, function(set) set()$x)
  tables <- c(main, lapply(held_back(), data.matrix))
  save_results(timed = FALSE, name = "rivals-real", do.call(rbind, Map(
    function(x, name) {
      cbind(
        set = name, role = if (name %in% names(main)) "main" else "held back",
        do.call(rbind, lapply(1:3, dropped_rows, x = x))
      )
    }, tables, names(tables)
  )))
}

laws <- list(
  exponential = rexp, uniform = runif, t5 = function(n) rt(n, 5),
  gamma = function(n) rgamma(n, 4), bimodal = function(n) rnorm(n, c(-2, 2))
)

# Any d of the equal sources span a best subspace. `covered` is for the first d,
# and `all_covered` for every choice at once.
near_tie <- function(law, sources, d, n, p = 8L, runs = 100L) {
  set.seed(3)
  choices <- utils::combn(sources, d, function(k) diag(p)[, k], FALSE)
  results <- replicate(runs, {
    signal <- replicate(sources, sample(laws[[law]](n)))
    fit <- quiet_fit(cbind(signal, matrix(rnorm(n * (p - sources)), n)), d)
    region <- ngca_region(fit)
    held <- vapply(choices, in_region, NA, region = region)
    c(
      covered = held[[1L]], all_covered = all(held),
      ellipsoid = in_region(ngca_region(fit, type = "wald"), choices[[1L]]),
      warned = length(region$rivals) > 0L,
      random = share_held(region, random_bases(fit, 1L))
    )
  })
  data.frame(law, sources, d, n, t(rowMeans(results)))
}

if ("ties" %in% parts) {
  cells <- merge(
    data.frame(law = names(laws)),
    data.frame(sources = c(2, 3, 3), d = c(1, 1, 2), n = c(500, 2000, 1000))
  )
  results <- do.call(rbind, do.call(Map, c(near_tie, cells)))
  save_results(results, "rivals-ties", timed = FALSE)
}

cpu_seconds <- function(run) {
  min(replicate(3L, sum(system.time(run())[1:2])))
}

region_time <- function(name, x, d) {
  fit <- quiet_fit(x, d)
  data.frame(
    set = name, n = nrow(x), p = ncol(x), d = fit$d, chosen = is.null(d),
    type = ngca_region(fit)$type,
    fit = cpu_seconds(function() quiet_fit(x, d)),
    region = cpu_seconds(function() ngca_region(fit)),
    rivals = cpu_seconds(function() ngca:::find_rivals(fit))
  )
}

if ("speed" %in% parts) {
  simulated <- Map(
    function(n, p) region_time("mixture", seeded_case("mixture", n, p, 1)$x, 2),
    c(200, 1000, 1000, 4000, 1e4, 1e4, 1e5, 1e6),
    c(5, 10, 30, 50, 20, 50, 20, 10)
  )
  tables <- sets$many_component_sets(folder)
  real <- lapply(list(NULL, 2, 6), function(d) {
    do.call(rbind, Map(region_time, names(tables), tables, list(d)))
  })
  save_results(do.call(rbind, c(simulated, real)), "rivals-speed")
}
