# How much of a column's variation may be mere rounding.

double_rounding <- 4 * .Machine$double.eps
pilot_size <- 64L

# A few evenly spread rows, as they are.
pilot_rows <- function(source) {
  if (!is.null(source$pilot)) {
    return(source$pilot)
  }
  p <- length(source$columns)
  rows <- table_rows(source, even_positions(source$n, pilot_size))
  map_rows(rows, numeric(p), rep(1, p), 1L)
}

# A bound on the standard deviation of each column's rounding error. It goes by
# the typical spread, which a wild row does not inflate. Error from rounding to
# a step has a standard deviation of 0.29 steps.
rounding_noise <- function(pilot, center, sd) {
  spread <- apply(pilot, 2L, stats::mad)
  spread <- ifelse(spread > 0, pmin(spread, sd), sd)
  decimal <- apply(pilot, 2L, rounding_step, base = 10, digits = 11L)
  # Arithmetic can leave the same error in every column, as centring does.
  binary <- apply(pilot, 2L, rounding_step, base = 2, digits = 40L) *
    sqrt(length(sd))
  pmax(
    double_rounding * (abs(center) + 4 * sd), 1e-9 * spread,
    pmin(0.4 * decimal, 0.01 * spread), pmin(binary, 1e-4 * spread)
  )
}

# The typical value of the last digit of numbers that were kept to a few places
# or significant digits, as in a text file or in single precision. It is 0 for
# numbers with more `digits`, and for whole numbers, which are exact.
rounding_step <- function(x, base, digits) {
  x <- abs(x[x != 0])
  first <- floor(log(x, base))
  shifted <- outer(x / base^first, base^(seq_len(digits) - 1L))
  unfinished <- abs(shifted - round(shifted)) > double_rounding * shifted
  depth <- rowSums(unfinished)
  if (all(x == round(x)) || any(depth == digits)) {
    return(0)
  }
  steps <- base^pmax(first - max(depth), min(first - depth))
  max(steps) * sqrt(mean((steps / max(steps))^2))
}
