# The exact test's level at 40 rows, and its power at 1,000.
source("inst/bench/common.R")

null_p_values <- function(signal, p, runs) {
  vapply(seq_len(runs), function(run) {
    sim <- seeded_case(signal, 40L, p, run + runs * match(signal, signal_names))
    ngca_test(sim$x, sim$basis)$p.value
  }, 0)
}

level <- lapply(c(4L, 10L), function(p) {
  p_values <- unlist(lapply(signal_names, null_p_values, p, 400L))
  data.frame(
    n = 40L, p = p, runs = length(p_values), below_01 = mean(p_values < 0.01),
    below_05 = mean(p_values < 0.05), below_50 = mean(p_values < 0.5),
    uniformity_p = ks.test(p_values, "punif")$p.value
  )
})
save_results(do.call(rbind, level), "exact-level", timed = FALSE)

# Wrong subspaces: one axis turned into the noise by so many degrees, at 90 the
# whole way; one component alone; and nothing but noise.
wrong_subspaces <- function(sim) {
  axes <- solve(sim$mixing)
  degrees <- c(2, 5, 10, 20, 90)
  tilted <- lapply(degrees * pi / 180, function(angle) {
    cbind(cos(angle) * axes[, 1L] + sin(angle) * axes[, 3L], axes[, 2L])
  })
  c(
    setNames(tilted, paste0("tilt_", degrees)),
    list(one_short = axes[, 1L], noise = axes[, 3:4])
  )
}

runs <- 50L
power <- lapply(signal_names, function(signal) {
  rejected <- vapply(seq_len(runs), function(run) {
    sim <- seeded_case(signal, 1000L, 10L, run)
    vapply(wrong_subspaces(sim), function(basis) {
      ngca_test(sim$x, basis)$p.value <= 0.05
    }, NA)
  }, logical(7))
  data.frame(signal, runs, t(rowMeans(rejected)))
})
save_results(do.call(rbind, power), "exact-power", timed = FALSE)
