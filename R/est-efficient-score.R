# The estimated score of the signal, less the Gaussian's: a list of `terms`, and
# the (d + 1) by d `linear` part that is subtracted, as coefficients of (u, 1).
#
# A term has its `kind`, its `axes` and their `weights`. A profile is a sum of
# weight * shape((x - location) * rate), for x an axis (a ridge term) or the
# length of (u, 1) times `map` (a radial one). A mixture has each component's
# `log_weight` (with its normalising constant), `mean` and `precision`.

# Both in the order of the enums in src/.
term_kinds <- c("ridge", "radial", "mixture")
atom_shapes <- c("edge", "step", "tail", "wave")

# `error_variance` is that of each column of `u`, and limits how sharp the score
# may be.
fit_score <- function(u, weights = NULL, error_variance = 0, mixtures = TRUE) {
  error_variance <- rep_len(error_variance, ncol(u))
  unpack_score(.Call(C_fit_score, u, weights, error_variance, mixtures))
}

# The score's `value` at the rows of `u`, and its mean Jacobian, `slope`.
score_values <- function(score, u, weights = NULL) {
  .Call(C_score_values, pack_score(score), u, weights)
}

# The numbers that describe each piece of a term, as C packs them.
piece_layout <- function(kind, k) {
  if (kind == "mixture") {
    return(rep(c("log_weight", "mean", "precision"), c(1L, k, k^2)))
  }
  c("shape", "location", "rate", "weight")
}

unpack_score <- function(score) {
  score$terms <- lapply(score$terms, function(term) {
    kind <- term_kinds[[term$kind]]
    layout <- piece_layout(kind, length(term$axes))
    in_pieces <- seq_len(length(layout) * term$pieces)
    pieces <- matrix(term$parameters[in_pieces], length(layout))
    parts <- lapply(stats::setNames(nm = unique(layout)), function(name) {
      pieces[layout == name, ]
    })
    if (kind != "mixture") parts$shape <- atom_shapes[parts$shape + 1]
    if (kind == "radial") {
      parts$map <- matrix(term$parameters[-in_pieces], ncol = length(term$axes))
    }
    c(list(kind = kind), term[c("axes", "weights")], parts)
  })
  score
}

pack_score <- function(score) {
  score$terms <- lapply(score$terms, function(term) {
    term$shape <- match(term$shape, atom_shapes) - 1
    parts <- term[unique(piece_layout(term$kind, length(term$axes)))]
    pieces <- do.call(rbind, parts)
    c(term[c("axes", "weights")], list(
      kind = match(term$kind, term_kinds), pieces = ncol(pieces),
      parameters = c(pieces, term$map)
    ))
  })
  score
}

# Adds an axis for each column of `log_ratios`, whose score is minus the slope.
# That is drawn by soft steps, t / sqrt(1 + t^2), between every eighth node.
with_margins <- function(score, log_ratios) {
  if (is.null(score)) score <- list(linear = matrix(0, 1L, 0L))
  before <- ncol(score$linear)
  d <- before + ncol(log_ratios)
  nodes <- margin_nodes()
  knots <- seq(4L, length(nodes) - 4L, by = 8L)
  between <- nodes[knots[-1L] - 4L] + (nodes[[2L]] - nodes[[1L]]) / 2
  h <- -(diff(log_ratios) / diff(nodes))[knots, , drop = FALSE]
  terms <- lapply(seq_len(ncol(h)), function(j) {
    list(
      kind = "ridge", axes = as.double(before + j), weights = 1,
      shape = rep("step", length(between)), location = between,
      rate = rep(3, length(between)), weight = diff(h[, j]) / 2
    )
  })
  linear <- matrix(0, d + 1L, d)
  linear[c(seq_len(before), d + 1L), seq_len(before)] <- score$linear
  linear[d + 1L, before + seq_along(terms)] <- -(h[1L, ] + h[nrow(h), ]) / 2
  list(terms = c(score$terms, terms), linear = linear)
}

# The Jacobian at each row, as an array of d h_l / d u_j at [row, j, l], or a
# matrix of its `diagonal`.
score_jacobians <- function(score, u, diagonal = FALSE) {
  .Call(C_score_jacobians, pack_score(score), u, diagonal)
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
