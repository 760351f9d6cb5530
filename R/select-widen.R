# A further component often needs the variables already chosen and one or two
# more, and may show only through its dependence on the components found.

# Products of Hermite polynomials of the white columns `y`, for each total
# degree from 0 to 3.
hermite_products <- function(y) {
  powers <- as.matrix(expand.grid(rep(list(0:3), ncol(y))))
  powers <- powers[rowSums(powers) <= 3L, , drop = FALSE]
  terms <- lapply(seq_len(ncol(y)), function(j) {
    u <- y[, j]
    cbind(1, u, u * u - 1, u * (u * u - 3))[, powers[, j] + 1L]
  })
  list(values = Reduce(`*`, terms), degree = rowSums(powers))
}

# For each column of `x`, the sum of the squared third and fourth cumulants that
# its residual has with `y`. The products are made orthonormal in the sample, so
# that the heavy tails of `y` do not count for every column.
joining_statistics <- function(x, y) {
  products <- hermite_products(y)
  by_degree <- order(products$degree)
  basis <- qr.Q(qr(products$values[, by_degree], tol = 0))
  degree <- products$degree[by_degree][seq_len(ncol(basis))]
  part <- function(degrees, powers) {
    colSums(cross_product(basis[, degree %in% degrees, drop = FALSE], powers)^2)
  }
  squares <- x * x
  part(2:3, x) + part(1:2, squares) / 2 + part(0:1, x * (squares - 3)) / 6 +
    nrow(x) * (colMeans(squares * squares) - 3)^2 / 24
}

# The sets made of `variables` and each of the `count` likeliest others. At most
# five coordinates are looked at, the last `scores` first.
widened_sets <- function(x, variables, scores, count) {
  held <- cbind(scores[, rev(seq_len(ncol(scores)))], x[, variables])
  rest <- residual_columns(x, x[, variables])
  if (length(rest$variables) == 0L) {
    return(list())
  }
  factors <- qr(cbind(1, held))
  y <- qr.Q(factors)[, 2:min(factors$rank, 6L), drop = FALSE] * sqrt(nrow(x))
  best <- order(-joining_statistics(rest$x, y))
  lapply(rest$variables[utils::head(best, count)], function(j) c(variables, j))
}

# The evidence for `d` components inside a set, less log(p) for each variable.
set_worth <- function(variables, x, d, control) {
  white <- whiten_again(x[, variables, drop = FALSE], control$threads)
  if (ncol(white$y) < d) {
    return(-Inf)
  }
  sum(search_subspace(white$y, d, control)$evidence$evidence) -
    length(variables) * log(ncol(x))
}

# The best set for one more component, among `variables` with up to two others.
best_widening <- function(x, variables, scores, control) {
  once <- widened_sets(x, variables, scores, 8L)
  twice <- lapply(utils::head(once, 3L), widened_sets, x = x, scores, 4L)
  sets <- c(list(variables), once, unlist(twice, recursive = FALSE))
  worth <- vapply(sets, set_worth, 0, x, ncol(scores) + 1L, control)
  if (any(is.finite(worth))) sets[[which.max(worth)]]
}
