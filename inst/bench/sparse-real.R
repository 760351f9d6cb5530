# The two wide production-test data sets of the package ICSOutlier, whose faulty
# parts are known: where those rows rank by the length of their scores.
source("inst/bench/common.R")

data(HTP, HTP2, package = "ICSOutlier")

measure <- function(name, faulty, d) {
  fit <- suppressWarnings(ngca(get(name), if (d > 0) d, sparse = TRUE))
  ranks <- rank(-rowSums(predict(fit)^2), ties.method = "min")
  data.frame(
    data = name, d = fit$d, d_given = d > 0,
    variables = length(fit$sparse$variables), complete = fit$sparse$complete,
    faulty_rows = toString(faulty), their_ranks = toString(ranks[faulty])
  )
}

save_results(name = "sparse-real", timed = FALSE, rbind(
  measure("HTP", c(581, 619), 2), measure("HTP", c(581, 619), 0),
  measure("HTP2", 28, 2), measure("HTP2", 28, 0)
))
