#' @export
print.ngca <- function(x, digits = 3L, ...) {
  check_format(x)
  cat("Non-Gaussian component analysis: ", estimators()[[x$method]]$label, "\n",
    sep = ""
  )
  writeLines(describe_size(x))
  if (x$d > 0L) {
    cat("\nNegentropy (nats):\n")
    print(x$negentropy, digits = digits)
  }
  invisible(x)
}

describe_size <- function(fit) {
  paste(fit$n, "rows,", length(fit$center), "variables, d =", fit$d)
}
