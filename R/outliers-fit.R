# What ngca_outliers() takes from a fit: its span, its rows and its components.

# Wide data in which a sparse fit chose nothing are examined in this many
# principal components, or as many as have five rows each.
most_blind_rank <- 20L

selects_nothing <- function(fit) {
  !is.null(fit$sparse) && length(fit$sparse$variables) == 0L
}

# The `columns` or the `rank` that the fit is confined to.
fit_span <- function(fit) {
  p <- length(fit$center)
  if (selects_nothing(fit)) {
    rank <- min(max(fit$n %/% 5L, 1L), most_blind_rank, p)
    list(rank = if (fit$n <= 2L * p) rank)
  } else if (!is.null(fit$sparse)) {
    list(columns = unname(fit$sparse$variables))
  } else {
    list(rank = if (fit$reduced) fit$rank)
  }
}

# A table of the rows whose whitened coordinates are `y`.
restored_rows <- function(fit, y) {
  x <- product(
    cbind(y, rep(1, nrow(y))), rbind(fit$inverse_whitener, fit$center)
  )
  colnames(x) <- names(fit$center)
  as_table(x)
}

kept_table <- function(fit) {
  if (selects_nothing(fit)) {
    abort(
      "This sparse fit chose no variable and does not hold its rows, so it ",
      "has nothing to compare rows with. Fit with `keep_data = TRUE`.",
      class = "ngca_no_data"
    )
  }
  y <- fit$sample
  sample <- list(y = y, n = nrow(y), weights = attr(y, "weights"))
  restored_rows(fit, fair_rows(sample))
}

# The kept sample lacks all that lies outside the fit's span, so new rows are
# compared without it.
within_span <- function(fit, table) {
  inside <- restored_rows(fit, table_scores(table, fit$center, fit$whitener))
  inside$data <- table$data
  inside
}

# The fit's components, robustly standardised on a sample of its rows.
fit_components <- function(fit, sample, threads) {
  y <- map_rows(sample, fit$center, fit$whitener, threads)
  view <- component_view(y, fit, fit$basis)
  colnames(view$map) <- colnames(fit$coefficients)
  view
}
