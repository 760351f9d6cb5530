# Rows that lie far from all the others would set the variables' scales and take
# groups for themselves. If one value makes such a row odd, as when it was
# mistyped, the search sees what the row's other values predict for it. Other
# lone rows are left out of the search.

# In standard deviations. No Gaussian sample of 4,000 rows goes so far.
lone_distance <- 6
# Rows this close in the odd value keep each other company.
company_distance <- 3
most_lone_share <- 0.2

# The matrix `x` with odd values replaced, all the `lone` rows, and those of
# them to `drop`.
mend_lone_rows <- function(x) {
  most <- floor(most_lone_share * nrow(x))
  z <- robust_scores(x)
  odd <- lone_cells(z, rowSums(z * z), most)
  rest <- setdiff(seq_len(nrow(x)), odd$row)
  usual <- x[rest, , drop = FALSE]
  if (distinct_count(usual, 2L) < 2L) {
    return(list(x = x, lone = integer(), drop = integer()))
  }
  # A value may be usual for its column, yet far from what the others predict.
  frame <- robust_frame(principal_space(usual))
  white <- frame_rows(frame, usual)
  moves <- frame$map / sqrt(rowSums(frame$map^2) + 1e-300)
  more <- lone_cells(product(white, t(moves)), rowSums(white^2), most)
  more$row <- rest[more$row]
  odd <- Map(c, odd, more)
  cells <- cbind(odd$row, odd$column)[odd$one_value, , drop = FALSE]
  x[cells] <- predict_cells(x, cells, frame, usual)
  list(x = x, lone = odd$row, drop = odd$row[!odd$one_value])
}

# The centre and whitening `map` of one t law, for standardised variables.
robust_frame <- function(space) {
  one <- fit_mixture(space, rep(1L, nrow(space$y)), 1L, 0, Inf)
  root <- inverse_root(pooled_scatter(one))
  scale <- replace(space$scale, is.infinite(space$scale), 1)
  list(
    center = space$center, scale = scale,
    shift = drop(crossprod(root, one$means)),
    map = product(space$whitener * scale, root)
  )
}

frame_rows <- function(frame, x) {
  white <- map_rows(as_table(x), frame$center, frame$map / frame$scale, 1L)
  white - rep(frame$shift, each = nrow(x))
}

# The values that bring their rows nearest to the centre, within the range of
# the `usual` rows.
predict_cells <- function(x, cells, frame, usual) {
  columns <- cells[, 2L]
  rows <- x[cells[, 1L], , drop = FALSE]
  rows[cbind(seq_along(columns), columns)] <- frame$center[columns]
  moves <- frame$map[columns, , drop = FALSE]
  steps <- rowSums(frame_rows(frame, rows) * moves) /
    (rowSums(moves^2) + 1e-300)
  values <- frame$center[columns] - steps * frame$scale[columns]
  limits <- vapply(columns, function(j) range(usual[, j]), numeric(2L))
  pmin(pmax(values, limits[1L, ]), limits[2L, ])
}

# Scaled by the central 80% of each column, if that has any spread.
robust_scores <- function(x) {
  n <- nrow(x)
  low <- min(max(ceiling(n / 10), 4L), ceiling(n / 4))
  places <- c(low, (n + 1L) %/% 2L, n %/% 2L + 1L, n + 1L - low)
  marks <- apply(x, 2L, function(v) sort.int(v, partial = places)[places]) / 2
  spread <- (marks[4L, ] - marks[1L, ]) / stats::qnorm(1 - (low - 0.5) / n)
  spread[spread == 0] <- Inf
  middle <- marks[2L, ] + marks[3L, ]
  clamp((x - rep(middle, each = n)) / rep(spread, each = n), farthest_score)
}

# `cells` has each value's standardised residual, and `squares` each row's
# squared distance. Three slips in one column look much alike, so a row that one
# value makes odd needs three others beside it to count as part of a group. A
# row that is odd in several values needs one.
lone_cells <- function(cells, squares, most) {
  column <- max.col(abs(cells), "first")
  worst <- cells[cbind(seq_along(column), column)]
  far <- which(abs(worst) > lone_distance)
  company <- vapply(far, function(i) {
    sum(abs(cells[, column[[i]]] - worst[[i]]) < company_distance) - 1L
  }, 0L)
  one_value <- squares - worst^2 < stats::median(squares) + worst^2 / 2
  lone <- far[company < ifelse(one_value[far], 3L, 1L)]
  lone <- utils::head(lone[order(-abs(worst[lone]))], most)
  list(row = lone, column = column[lone], one_value = one_value[lone])
}
