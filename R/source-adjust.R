# Covariates, which every pass takes out of the rows as it reads them.

# The regression is cubic in the columns of the model matrix, which is dense.
most_covariates <- 2000L

# New rows must bring the variables that are `from_data`: all but constants,
# such as the degree of a polynomial.
covariate_frame <- function(formula, data) {
  frame <- formula_frame(formula, data)
  names <- all.vars(attr(frame, "terms"))
  rows <- vapply(names, function(x) NROW(get0(x, environment(formula))), 0L)
  attr(attr(frame, "terms"), "from_data") <-
    names[names %in% names(data) | rows == nrow(frame)]
  frame
}

frame_levels <- function(frame) {
  coded <- Filter(function(x) is.factor(x) || is.character(x), frame)
  lapply(coded, function(x) unique(as.character(x)))
}

# An adjustment has the `terms` and `levels` of the covariates, the `center` of
# their model matrix, its `rank`, and the `effects` on the variables.
adjusted <- function(source, summaries, threads) {
  levels <- lapply(summaries, `[[`, "levels")
  levels <- Reduce(function(a, b) Map(union, a, b), levels)
  if (sum(lengths(levels)) > most_covariates) {
    abort(
      "`adjust` may have at most ", most_covariates, " levels in all. For ",
      "subjects, use `id`.",
      class = "ngca_too_large"
    )
  }
  adjustment <- list(
    terms = without_environment(summaries[[1L]]$terms),
    levels = lapply(levels, sort, method = "radix")
  )
  if (is.null(source$shards)) {
    source$model_matrix <- covariate_matrix(adjustment, source$frame)
  }
  shift <- colMeans(pilot_rows(source))
  parts <- over_tables(source, covariate_sums, adjustment, shift, threads)
  moments <- Reduce(merge_moments, lapply(parts, `[[`, "moments"))
  adjustment$center <- moments$center
  axes <- covariate_axes(moments)
  cross <- Reduce(`+`, lapply(parts, function(part) {
    part$cross + outer(part$sums, part$moments$center - moments$center)
  }))
  adjustment$rank <- ncol(axes)
  adjustment$effects <- tcrossprod(axes, cross %*% axes) / source$n
  if (source$n - adjustment$rank < 3L) {
    abort("`adjust` has ", adjustment$rank, " terms for ", source$n, " rows.")
  }
  source$adjustment <- adjustment
  source$design$adjusted_share <- adjustment$rank / source$n
  transform_source(source, adjust_table, adjustment)
}

# A whitener for the span of the covariates, which may be empty.
covariate_axes <- function(moments) {
  sd <- sqrt(diag(moments$cov))
  scale <- ifelse(sd * moments$unit > 1e-13 * abs(moments$center), 1 / sd, 0)
  axes <- eigen(moments$cov * tcrossprod(scale), symmetric = TRUE)
  kept <- axes$values > 1e-12
  (scale / moments$unit * axes$vectors[, kept, drop = FALSE]) /
    rep(sqrt(axes$values[kept]), each = length(sd))
}

# The covariates' moments, and their sums of products with the variables.
covariate_sums <- function(table, adjustment, shift, threads) {
  z <- table_covariates(table, adjustment)
  moments <- table_moments(matrix_source(z, table$weights, threads), threads)
  weights <- row_weights(table$weights, table$n)
  moments$n <- source_mass(table)
  centred <- cbind(weights, weights * (z - rep(moments$center, each = table$n)))
  sums <- cross_rows(table, shift, centred, threads)
  list(moments = moments, sums = sums[, 1L], cross = sums[, -1L, drop = FALSE])
}

table_covariates <- function(table, adjustment) {
  if (is.null(table$model_matrix)) {
    return(covariate_matrix(adjustment, table$frame))
  }
  table$model_matrix
}

# Every level has a column, so neither the contrasts in force nor a level that
# stands alone matter. A missing covariate gives a row of NA.
covariate_matrix <- function(adjustment, frame) {
  for (name in names(adjustment$levels)) {
    values <- as.character(frame[[name]])
    codes <- match(values, adjustment$levels[[name]])
    unseen <- unique(values[is.na(codes) & !is.na(values)])
    if (length(unseen) > 0L) {
      abort(
        "The fit has not seen the ", plural(length(unseen), "level"), " ",
        list_some(dQuote(unseen, FALSE), 10L), " of `", name, "`."
      )
    }
    indicators <- diag(length(adjustment$levels[[name]]))
    frame[[name]] <- indicators[codes, , drop = FALSE]
  }
  attr(frame, "terms") <- adjustment$terms
  z <- stats::model.matrix(adjustment$terms, frame)
  if (any(is.infinite(z))) {
    abort("There are infinite values in `adjust`.", class = "ngca_bad_columns")
  }
  if (!is.null(adjustment$center) && ncol(z) != length(adjustment$center)) {
    abort("The covariates must have the types that they had in the fit.")
  }
  `attributes<-`(z, list(dim = dim(z)))
}

adjust_table <- function(table, adjustment) {
  z <- table_covariates(table, adjustment)
  table$covariates <- z - rep(adjustment$center, each = table$n)
  table$effects <- -adjustment$effects
  table[c("frame", "model_matrix")] <- NULL
  table
}

# New rows, adjusted as those of the fit were. `variables(rows)` makes the
# table.
adjust_new_rows <- function(fit, newdata, variables) {
  adjustment <- fit$adjustment
  if (is.null(adjustment)) {
    return(variables(newdata))
  }
  rows <- formula_data(newdata)
  needed <- attr(adjustment$terms, "from_data")
  covariates <- named_columns(list2DF(rows), needed, "adjust")
  unnamed <- is.null(names(fit$center))
  table <- variables(if (unnamed) rows[!names(rows) %in% needed] else newdata)
  table$frame <- formula_frame(adjustment$terms, covariates)
  adjust_table(table, adjustment)
}
