# The estimated score of a sample `u` of the signal. `blur` is the variance of
# the error in each column, which limits how sharp the score may be.
fit_score <- function(u, weights = NULL, blur = 0, mixtures = TRUE) {
  if (!is.null(weights)) weights <- as.double(weights)
  .Call(C_fit_score, u, weights, rep_len(as.double(blur), ncol(u)), mixtures)
}

# The score less its linear part at the rows of `u`, its (weighted) mean
# Jacobian, and with `rows` the Jacobian at each row, by central differences.
score_values <- function(model, u, rows = FALSE, weights = NULL) {
  if (!is.null(weights)) weights <- as.double(weights)
  result <- .Call(C_score_values, model, u, weights)
  if (rows) {
    step <- 1e-3
    moved <- function(axis, by) {
      u[, axis] <- u[, axis] + by
      .Call(C_score_values, model, u, NULL)$value
    }
    result$jacobian <- array(0, c(dim(u), ncol(u)))
    for (axis in seq_len(ncol(u))) {
      result$jacobian[, axis, ] <-
        (moved(axis, step) - moved(axis, -step)) / (2 * step)
    }
  }
  result
}

# The terms that carry a fair share of the weight, in words.
describe_score <- function(model) {
  labels <- lapply(model$terms, function(term) {
    if (max(term$weights) < 0.2) {
      return(NULL)
    }
    switch(term$kind,
      ridge = "a profile along single axes",
      radial = paste("a radial profile in", length(term$axes), "dimensions"),
      mixture = if (length(term$axes) == 1L) {
        "Gaussian mixtures along single axes"
      } else {
        paste("Gaussian mixtures in", length(term$axes), "dimensions")
      }
    )
  })
  labels <- unique(unlist(labels))
  if (length(labels)) paste(labels, collapse = " + ") else "Gaussian"
}
