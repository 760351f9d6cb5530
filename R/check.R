# Checks of single arguments. Each returns the value as C expects it.

is_number <- function(x) is.numeric(x) && length(x) == 1L && is.finite(x)

describe_range <- function(min, max) {
  if (max >= .Machine$integer.max) {
    paste("of at least", min)
  } else {
    paste("from", min, "to", max)
  }
}

check_count <- function(x, min = 1L, max = .Machine$integer.max,
                        name = deparse1(substitute(x))) {
  if (!is_number(x) || x != round(x) || x < min || x > max) {
    abort("`", name, "` must be a whole number ", describe_range(min, max), ".")
  }
  as.integer(x)
}

check_number <- function(x, min = 0, max = Inf,
                         name = deparse1(substitute(x))) {
  if (!is_number(x) || x < min || x > max) {
    abort("`", name, "` must be a number ", describe_range(min, max), ".")
  }
  as.double(x)
}

check_flag <- function(x, name = deparse1(substitute(x))) {
  if (!isTRUE(x) && !isFALSE(x)) {
    abort("`", name, "` must be TRUE or FALSE.")
  }
  x
}

check_choice <- function(x, choices, name = deparse1(substitute(x))) {
  if (!is.character(x) || length(x) != 1L || !x %in% choices) {
    abort("`", name, "` must be one of ", toString(dQuote(choices, FALSE)), ".")
  }
  x
}
