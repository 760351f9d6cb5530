# What each component is: its kind, its strength and its share of the variance.

# In the order in which they are tried.
kind_names <- c(
  "few rows", "discrete", "dependent", "clusters", "skewed", "heavy tails",
  "light tails"
)

# The bound on a valley's density, as a share of its lower mode's, that makes
# clusters. A search deepens the chance valleys of a flat law a little.
shallowest_valley <- 0.95

# The share by which one tail must be the longer. A gamma law has 0.1 at the
# outer 4% when its skewness is a third.
least_asymmetry <- 0.1

component_table <- function(fit, shapes = component_shapes(fit)) {
  columns <- c(
    fit["negentropy"], shapes[c("skewness", "excess_kurtosis", "kind")],
    list(variance = variance_shares(fit), evidence = fit$size * fit$negentropy)
  )
  `row.names<-`(list2DF(lapply(columns, unname)), component_names(fit$d))
}

# Measures of each component in the kept sample, the `kind` that they give, and
# the kind that it would have `alone`.
component_shapes <- function(fit) {
  y <- fit$sample
  weights <- row_weights(attr(y, "weights"), nrow(y))
  size <- min(effective_rows(weights, nrow(y)), fit$size)
  shapes <- .Call(
    C_measure_shapes, y, sample_scores(fit), weights / mean(weights), size
  )
  applies <- cbind(
    lengths(fit$lone_rows) > 0L,
    shapes$discrete | is.na(shapes$skewness),
    fit$dependent %in% fit$dependent[duplicated(fit$dependent)],
    shapes$valley < shallowest_valley,
    is_skewed(shapes),
    shapes$excess_kurtosis > 0,
    rep(TRUE, fit$d)
  )
  applies <- applies & !is.na(applies)
  shapes$kind <- kind_names[max.col(applies, "first")]
  applies[, kind_names == "dependent"] <- FALSE
  shapes$alone <- kind_names[max.col(applies, "first")]
  shapes
}

# The sample skewness of heavy tails is large by chance, so quantiles decide.
# Weaker signs do where the skewness outweighs the kurtosis in Jarque and Bera's
# statistic, and so is the better account of the component.
is_skewed <- function(shapes) {
  outweighs <- 4 * shapes$skewness^2 > shapes$excess_kurtosis^2
  shapes$asymmetry_z > 3.3 & shapes$asymmetry > least_asymmetry |
    shapes$asymmetry_z > 1.5 & outweighs
}

# The variables' regression on the scores, p by d.
mixing_matrix <- function(whitening, basis) {
  loadings <- crossprod(whitening$inverse_whitener, basis)
  colnames(loadings) <- component_names(ncol(basis))
  loadings
}

variance_shares <- function(fit) colSums((fit$loadings / fit$total_sd)^2)

# The positions of `components` among d, by default the first `shown`. They may
# be given by their `names`.
check_components <- function(components, d, shown = 6L, names = NULL) {
  if (is.null(components)) {
    return(seq_len(min(d, shown)))
  }
  at <- if (is.character(components)) match(components, names) else components
  valid <- is.numeric(at) && all(at %in% seq_len(d))
  if (!valid || length(at) == 0L || anyDuplicated(at)) {
    if (d == 0L) abort("There are no `components` to choose from.")
    abort(
      "`components` must be distinct numbers from 1 to ", d,
      if (!is.null(names)) paste0(", or names such as \"", names[[d]], "\""),
      "."
    )
  }
  as.integer(at)
}

# The same for the columns of a matrix.
pick_components <- function(components, basis, shown = ncol(basis)) {
  check_components(components, ncol(basis), shown, colnames(basis))
}
