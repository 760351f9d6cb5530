# Groups of these sizes in a row, `apart` along the first of p variables.
lined_groups <- function(sizes, p = 4, apart = 7) {
  group <- rep(seq_along(sizes), sizes)
  x <- matrix(rnorm(length(group) * p), ncol = p)
  x[, 1] <- x[, 1] + apart * group
  colnames(x) <- paste0("x", seq_len(p))
  list(x = x, group = group)
}

quiet_clusters <- function(...) suppressMessages(ngca_clusters(...))

# The share of rows whose label is the commonest in their true group, or the
# other way round if that is less.
agreement <- function(labels, truth) {
  counts <- table(labels, truth)
  min(sum(apply(counts, 1, max)), sum(apply(counts, 2, max))) / sum(counts)
}

space_of <- function(x, k = 2L) group_space(open_table(x, NULL, 1L), k, 1L)

# Each group's share times its t density, in plain R.
joint_densities <- function(y, mixture, df = 8, noise = 0 * diag(ncol(y))) {
  q <- ncol(y)
  sapply(seq_along(mixture$shares), function(g) {
    scatter <- matrix(mixture$scatters[, , g], q)
    squares <- mahalanobis(y, mixture$means[, g], scatter) +
      sum(diag(solve(scatter, noise)))
    mixture$shares[g] * gamma((df + q) / 2) / gamma(df / 2) /
      sqrt(det(df * pi * scatter)) * (1 + squares / df)^(-(df + q) / 2)
  })
}
