# Everything else that is done with tall data, each timed once.
source("inst/bench/tall-common.R")
grDevices::pdf(NULL)

timed <- function(task, x, code) {
  seconds <- system.time(suppressWarnings(code))[["elapsed"]]
  data.frame(task = task, n = nrow(x), p = ncol(x), seconds = seconds)
}

x <- seeded_case("mixture", 1e6, 50, 1L)$x
fit <- ngca(x, 2)
results <- rbind(
  timed("predict", x, predict(fit)),
  timed("residuals", x, residuals(fit)),
  timed("summary", x, summary(fit)),
  timed("vcov", x, vcov(fit)),
  timed("plot", x, plot(fit)),
  timed("ngca_dim", x, ngca_dim(x)),
  timed("rank = 20", x, ngca(x, 2, rank = 20))
)
for (method in setdiff(names(ngca:::estimators()), "efficient")) {
  results <- rbind(results, timed(method, x, ngca(x, 2, method)))
}

set.seed(1)
x <- hidden_in_noise(matrix(c(rexp(5e6), runif(5e6)), 1e6), 50)$x
results <- rbind(results, timed("d = 10", x, ngca(x, 10)))
x <- seeded_case("mixture", 2e5, 300, 1L)$x
results <- rbind(results, timed("p = 300", x, ngca(x, 2)))
x <- seeded_case("mixture", 1000, 2000, 1L)$x
results <- rbind(results, timed("rank = 20", x, ngca(x, 2, rank = 20)))
save_results(results, "tall-tasks")
