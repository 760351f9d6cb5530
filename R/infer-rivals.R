# Rival subspaces. When the rest holds signal, the fit is one peak of the
# evidence among several, and its errors describe that peak alone. Rivals are
# sought on demand in the rows that a fit keeps, so they cost the fit nothing.

# The search takes closer directions than this for one (NEARLY_PARALLEL in
# src/search/candidates.h).
rival_angle <- acos(0.9)

# The search is repeated without one twelfth of the rows at a time, and new
# peaks are refined, as far as `searched_cells` allows. Those count rows by
# variables by components, and each search has an overhead. All were set by the
# times of inst/bench/rivals.R.
rival_folds <- 12L
searched_cells <- 6e5
search_overhead <- 6e4
most_rivals <- 4L
rival_steps <- 4L

# With more variables, even the checks of the rest would hold up print().
most_contested_rank <- 200L

# NULL if the fit can have no rivals. Otherwise the `rows` that judge them, the
# map `to` their coordinates, the `share` of independent rows that they are
# worth, the `level`, and the weighed `peaks`: the fit's, and then its rivals'.
find_rivals <- function(fit, level = 0.95) {
  contest <- if (may_have_rivals(fit)) open_contest(fit, level)
  if (is.null(contest)) {
    return(NULL)
  }
  y <- contest$rows
  cells <- as.double(length(y)) * fit$d + search_overhead
  tries <- min(most_rivals, ceiling(searched_cells / cells))
  control <- default_control(fit$control$threads)
  control$max_iter <- rival_steps
  searched <- fold_searches(contest, searched_cells %/% cells, control)
  starts <- c(searched, swapped_bases(contest, control))
  tried <- list(contest$peaks[[1L]]$inner)
  for (k in seq_along(starts)) {
    if (length(tried) <= tries && is_apart(starts[[k]], tried)) {
      tried <- c(tried, starts[k])
      estimate <- efficient_fit(y, fit$d, starts[[k]], control)
      contest <- admit_rival(contest, estimate, k <= length(searched), fit)
    }
  }
  contest
}

may_have_rivals <- function(fit) {
  !fit$d_chosen && !is_certain(fit) && is.null(fit$sparse) &&
    fit$rank <= most_contested_rank
}

# Past this many cells, or dimensions, a search of a Gaussian rest is slow.
searched_rest <- c(cells = 1e5, dimensions = 30)

rest_has_signal <- function(fit, y, basis) {
  if (!is.null(fit$design)) y <- thin_rows(y, ceiling(fit$size))
  y <- thin_rows(y, most_exact_cells %/% ncol(y))
  if (nrow(y) < exact_rows_needed(basis)) {
    return(FALSE)
  }
  threads <- fit$control$threads
  small <- all(c(length(y), ncol(y) - fit$d) <= searched_rest)
  rejects <- function(basis) !is_gaussian_rest(y, basis, threads, small)
  # A rough estimate leaves signal in its rest even when the model holds.
  rejects(basis) && (fit$method == default_method ||
    rejects(refit_rows(fit, y, default = TRUE)$basis))
}

# The rows `y` as the search sees them: copies count once, sampling weights draw
# them, and rounding is dithered. Their directions g are the fit's `map %*% g`.
rival_rows <- function(fit) {
  weights <- if (isTRUE(fit$design$weighted)) attr(fit$sample, "weights")
  y <- kish_rows(list(y = fit$sample, n = nrow(fit$sample), weights = weights))
  plain <- list(y = y, map = diag(fit$rank))
  if (fit$reduced) {
    return(plain)
  }
  threads <- fit$control$threads
  sd <- pmax(variable_sd(fit), .Machine$double.xmin)
  whitener <- fit$whitener * sd
  # Ties must survive the way back to the variables.
  x <- product(y, fit$inverse_whitener / rep(sd, each = fit$rank))
  table <- matrix_source(round(x * 2^26) / 2^26, NULL, threads)
  lattice <- rounded_columns(table, 1, 0.1 / row_lengths(whitener))
  if (is.null(lattice)) {
    return(plain)
  }
  lattice$whitening <- list(n = nrow(y))
  table <- dither(table, lattice, threads, row_squares(y))
  noise <- dither_sd(lattice, nrow(y)) *
    whitener[lattice$columns, , drop = FALSE]
  list(
    y = map_rows(table, numeric(ncol(x)), whitener, threads),
    map = plain$map + crossprod(noise)
  )
}

open_contest <- function(fit, level) {
  rows <- rival_rows(fit)
  back <- solve(rows$map)
  if (!rest_has_signal(fit, rows$y, orthonormal_columns(back %*% fit$basis))) {
    return(NULL)
  }
  white <- whiten_again(rows$y, fit$control$threads)
  if (white$whitening$rank <= fit$d) {
    return(NULL)
  }
  contest <- list(
    rows = white$y, to = white$whitening$inverse_whitener %*% back,
    from = rows$map %*% white$whitening$whitener, level = level, widening = 1,
    share = if (is.null(fit$design)) 1 else min(fit$size / white$n, 1),
    # A small share of the rows can choose a peak, but not a place on it.
    local = 4 * nrow(fit$sample) >= fit$n_distinct
  )
  own <- weigh_subspace(contest, fit$basis)
  # A subsample that lacks a component's few rows cannot speak for it.
  missing <- nrow(fit$sample) < fit$n_distinct &&
    own$marginal < white$n * sum(fit$negentropy) / 2
  if (!missing) c(contest, list(peaks = list(own)))
}

# A basis in the fit's coordinates, with its `inner` form in the contest's, the
# search's `evidence` for it, and the `influence` of each row on that.
weigh_subspace <- function(contest, basis) {
  y <- contest$rows
  inner <- oriented_basis(y, orthonormal_columns(contest$to %*% basis))
  margins <- .Call(C_row_log_ratios, product(y, inner))
  list(
    basis = basis, inner = inner, influence = rowSums(margins$rows),
    evidence = sum(.Call(C_basis_evidence, y, inner)),
    marginal = sum(margins$evidence)
  )
}

# Whether `other` is not clearly worse than `peak`. The two evidences differ by
# a sum over rows, which is near normal; and a peak stands above its own truth
# by half a chi-squared on the `df` of its tilt, times the `widening` of its
# errors over the model's.
is_tied <- function(contest, peak, other, df) {
  differences <- peak$influence - other$influence
  error <- sqrt(contest$share * length(differences) * stats::var(differences))
  contest$share * (peak$evidence - other$evidence) <=
    stats::qnorm((1 + contest$level) / 2) * error +
      contest$widening * stats::qchisq(contest$level, df) / 2
}

is_apart <- function(basis, others) {
  all(vapply(others, largest_angle, 0, basis) > rival_angle)
}

# The rows are in order of length, so each fold has its share of the tails.
fold_searches <- function(contest, count, control) {
  y <- contest$rows
  d <- ncol(contest$peaks[[1L]]$inner)
  fold <- rev(seq_len(nrow(y))) %% rival_folds
  found <- lapply(seq_len(min(count, rival_folds)), function(k) {
    kept <- y[fold != k %% rival_folds, , drop = FALSE]
    white <- whiten_again(kept, control$threads)
    if (white$whitening$rank > d) {
      search <- search_subspace(white$y, d, control)
      orthonormal_columns(white$whitening$whitener %*% search$basis)
    }
  })
  Filter(Negate(is.null), found)
}

# The fit with one component traded for a direction of its rest that is about as
# strong, closest contests first.
swapped_bases <- function(contest, control) {
  y <- contest$rows
  own <- contest$peaks[[1L]]$inner
  d <- ncol(own)
  rest <- complement(own)
  count <- min(ncol(rest), most_rivals - 1L)
  further <- search_subspace(product(y, rest), count, control, TRUE)
  axes <- cbind(own, rest %*% further$basis)
  margins <- .Call(C_row_log_ratios, product(y, axes))
  axis <- function(k) {
    list(evidence = margins$evidence[[k]], influence = margins$rows[, k])
  }
  out <- rep(seq_len(d), ncol(axes) - d)
  into <- rep(seq_len(ncol(axes))[-seq_len(d)], each = d)
  tied <- mapply(function(a, b) {
    is_tied(contest, axis(a), axis(b), tilt_df(own))
  }, out, into)
  ranking <- order(margins$evidence[out] - margins$evidence[into])
  lapply(utils::head(ranking[tied[ranking]], 2L * most_rivals), function(k) {
    axes[, replace(seq_len(d), out[[k]], into[[k]]), drop = FALSE]
  })
}

# What the search itself has chosen is a rival even if it is worse than the fit,
# as long as it stands out from noise. A rival's axes face the fit's, and its
# `covariance` is scaled to all the rows.
admit_rival <- function(contest, estimate, searched, fit) {
  y <- contest$rows
  if (!is_apart(estimate$basis, lapply(contest$peaks, `[[`, "inner"))) {
    return(contest)
  }
  estimate <- transport(estimate, contest$from)
  basis <- facing(estimate$basis, fit$basis)
  rival <- weigh_subspace(contest, basis)
  noise <- noise_cutoffs(nrow(y), ncol(y), fit$control)[seq_len(fit$d)]
  tied <- is_tied(contest, contest$peaks[[1L]], rival, tilt_df(basis))
  if (rival$evidence > sum(noise) && (searched || tied)) {
    rival$covariance <- tilt_covariance(estimate, basis, nrow(y) / fit$size)
    contest$peaks <- c(contest$peaks, list(rival))
  }
  contest
}

rivals_of <- function(contest) contest$peaks[-1L]

rival_angles <- function(contest) {
  own <- contest$peaks[[1L]]$basis
  vapply(rivals_of(contest), function(rival) largest_angle(rival$basis, own), 0)
}

# Where a few rows decide the evidence, its error is as large as itself, and far
# from normal. A subspace that loses more than this share is then still refused.
most_lost_share <- 2 / 3

# A subspace is held if it has the fit's own evidence, or ties with the
# strongest peak, or with one that is within half a right angle of it.
contest_holds <- function(contest, basis) {
  peaks <- contest$peaks
  angles <- vapply(peaks, function(peak) largest_angle(peak$basis, basis), 0)
  if (!contest$local && angles[[1L]] <= rival_angle) {
    return(FALSE)
  }
  other <- weigh_subspace(contest, basis)
  ties <- function(peak) {
    other$marginal >= (1 - most_lost_share) * peak$marginal &&
      is_tied(contest, peak, other, tilt_df(basis))
  }
  strongest <- which.max(vapply(peaks, `[[`, 0, "evidence"))
  other$evidence >= peaks[[1L]]$evidence ||
    any(vapply(peaks[union(strongest, which(angles < pi / 4))], ties, NA))
}

# A sandwich that is many times the model's has few rows behind it. Past twice
# the model's errors, it no longer widens what counts as a tie.
most_widening <- 4

error_widening <- function(fit, errors) {
  if (!has_theory(fit)) {
    return(1)
  }
  max(sum(diag(errors$factor)) / sum(diag(tilt_covariance(fit))), 1)
}

# A rival's errors are the model's, widened as much as the fit's own are.
rival_errors <- function(rival, fit, errors) {
  factor <- rival$covariance * error_widening(fit, errors)
  list(type = "model", factor = factor, df = errors$df)
}

# A variable plays a part only if it does so in each rival too.
tests_with_rivals <- function(fit, errors, contest) {
  tests <- variable_tests(fit, errors)
  for (rival in rivals_of(contest)) {
    moved <- replace(
      fit, c("basis", "coefficients"),
      list(rival$basis, fit$whitener %*% rival$basis)
    )
    other <- variable_tests(moved, rival_errors(rival, fit, errors))
    weaker <- which(other$p_value > tests$p_value |
      other$p_value == tests$p_value & other$statistic < tests$statistic)
    tests[weaker, ] <- other[weaker, ]
  }
  tests
}

describe_rival_tests <- function(contest) {
  if (length(rivals_of(contest)) > 0L) {
    "The tests allow for rivals; the standard errors are for this fit alone."
  }
}

describe_rivals <- function(contest) {
  degrees <- sort(round(rival_angles(contest) * 180 / pi))
  if (length(degrees) > 0L) {
    paste0(
      "This subspace has ", counted(length(degrees), "rival"), ", ",
      paste(unique(range(degrees)), collapse = " to "), " degrees away, that ",
      "a slightly different sample could give instead. Raise `d`, or see ",
      "ngca_stability()."
    )
  }
}
