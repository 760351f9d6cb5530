# Does method "chf" reach the global minimum of its criterion? It should be no
# higher than a run started at the truth. On the crabs, only the global minimum
# separates the four groups.
source("inst/bench/common.R")

runs <- 100L

one_run <- function(run, signal) {
  sim <- seeded_case(signal, 1000L, 10L, run)
  fit <- ngca(sim$x, 2L, "chf")
  from_truth <- ngca(sim$x, 2L, "chf", start = sim$basis)
  gap <- ngca_criterion(sim$x, fit, constant = FALSE) -
    ngca_criterion(sim$x, from_truth, constant = FALSE)
  c(as_low = gap < 1e-12, error = latent_error(sim, fit))
}

results <- lapply(signal_names, function(signal) {
  found <- vapply(seq_len(runs), one_run, numeric(2), signal)
  data.frame(
    signal = signal, runs = runs, as_low_as_truth = mean(found["as_low", ]),
    median_error = median(found["error", ])
  )
})
save_results(do.call(rbind, results), "chf-minimum", timed = FALSE)

group <- interaction(MASS::crabs$sp, MASS::crabs$sex)
scores <- predict(ngca(log(MASS::crabs[4:8]), 2L, "chf"))
accuracy <- mean(MASS::lda(scores, group, CV = TRUE)$class == group)
save_results(data.frame(lda_accuracy = accuracy), "chf-crabs", timed = FALSE)
