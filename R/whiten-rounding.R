# How much of a column's variation may be mere rounding.

double_rounding <- 4 * .Machine$double.eps
pilot_size <- 64L

pilot_rows <- function(source) {
  if (is.null(source$pilot)) plain_rows(source, pilot_size) else source$pilot
}

# A bound on the standard deviation of each column's rounding error. It goes by
# the typical spread, which a wild row does not inflate. Error from rounding to
# a step has a standard deviation of 0.29 steps.
rounding_noise <- function(pilot, center, sd) {
  spread <- apply(pilot, 2L, stats::mad)
  spread <- ifelse(spread > 0, pmin(spread, sd), sd)
  decimal <- apply(pilot, 2L, decimal_step)
  pilot[, decimal > 0] <- 0
  # Arithmetic can leave the same error in every column, as centring does.
  binary <- apply(pilot, 2L, fine_step) * sqrt(length(sd))
  pmax(
    double_rounding * (abs(center) + 4 * sd), 1e-9 * spread,
    pmin(0.4 * decimal, 0.01 * spread), pmin(binary, 1e-4 * spread)
  )
}

# The typical value of the last digit of numbers that were kept to a few places
# or significant digits, as in a text file. It is 0 for numbers with more than
# ten digits, and for whole numbers, which are exact.
decimal_step <- function(x) {
  x <- abs(x[x != 0])
  first <- floor(log10(x))
  shifted <- outer(x / 10^first, 10^(0:10))
  depth <- rowSums(abs(shifted - round(shifted)) > double_rounding * shifted)
  if (all(x == round(x)) || any(depth > 10L)) {
    return(0)
  }
  steps <- 10^pmax(first - max(depth), min(first - depth))
  max(steps) * sqrt(mean((steps / max(steps))^2))
}

# The step of numbers that were once single precision, whatever shift and scale
# they have had since. The values at either end have much the same exponent, so
# their gaps are whole multiples of one step, which is under 1e-4 of the spread.
fine_step <- function(x) {
  x <- unique(sort.int(x, method = "quick"))
  if (length(x) < 12L || all(x == round(x))) {
    return(0)
  }
  gaps <- diff(x)
  noise <- double_rounding * max(abs(x))
  step <- max(
    common_divisor(utils::head(gaps, 8L), noise),
    common_divisor(utils::tail(gaps, 8L), noise)
  )
  step * (step < 1e-4 * (x[[length(x)]] - x[[1L]]))
}

# Euclid's algorithm on numbers that are each off by up to `noise`. Reducing
# each by the next smaller keeps the quotients, and so the errors, small.
# Numbers with no common divisor end near their errors.
common_divisor <- function(x, noise) {
  error <- rep(noise, length(x))
  while (length(x) > 1L) {
    at <- order(x)
    smaller <- at[-length(at)]
    times <- round(x[at[-1L]] / x[smaller])
    error <- c(error[at[1L]], error[at[-1L]] + times * error[smaller])
    x <- c(x[at[1L]], abs(x[at[-1L]] - times * x[smaller]))
    kept <- x > error
    x <- x[kept]
    error <- error[kept]
  }
  sum(x * (x > 100 * error))
}
