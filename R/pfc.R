#' Principal fitted components
#'
#' Finds the linear combinations of the predictors that carry all their
#' information about a response, by maximum likelihood in Cook's inverse
#' regression model.
#'
#' The model is
#' \deqn{x = \mu + \Gamma \beta f(y) + e, \quad e \sim N(0, \Delta),}
#' where \eqn{\Gamma} is \eqn{p \times d} and \eqn{f} holds \eqn{r} known
#' functions of the response. The target is the span of
#' \eqn{\Delta^{-1} \Gamma}. This is also the subspace that [ngca()] estimates,
#' without the response, when \eqn{\beta f(y)} is not Gaussian.
#'
#' Let \eqn{S_{fit}} and \eqn{S_{res}} be the covariances of the fitted values
#' and residuals from regressing \eqn{x} on \eqn{f(y)}.
#'
#' * With `error = "unstructured"` the components are the leading eigenvectors
#'   of \eqn{S_{res}^{-1} S_{fit}}, scaled to give white scores. For a factor
#'   they span Fisher's linear discriminants. This needs \eqn{n > p + r}.
#'   Constant and collinear columns are treated as in [ngca()], and the
#'   likelihood is then that inside the data's span.
#' * With `error = "isotropic"`, \eqn{\Delta = \sigma^2 I}, and they are the
#'   leading unit eigenvectors of \eqn{S_{fit}}. This depends on the variables'
#'   units, and allows \eqn{p > n}.
#'
#' Each dimension \eqn{k} is tested against the largest, \eqn{\min(p, r)}, by
#' the likelihood ratio, which is chi-squared on \eqn{(p - k)(r - k)} degrees of
#' freedom for large \eqn{n} and Gaussian errors. Each component's sign makes
#' it rise with the class, or the orthogonalised column of \eqn{f}, that bears
#' on it most.
#'
#' @inheritParams ngca
#' @param x The predictors: a numeric matrix or data frame. For the methods, a
#'   fit.
#' @param y The response. A factor, character or logical vector gives class
#'   indicators, and a numeric vector gives polynomials. A numeric matrix is
#'   taken as \eqn{f(y)} itself.
#' @param d The number of components, from 0 to \eqn{\min(p, r)}. By default it
#'   is the smallest that the test does not reject.
#' @param error The form of \eqn{\Delta}: `"unstructured"` or `"isotropic"`.
#' @param degree The polynomials' degree, up to 10. It is cut to one less than
#'   the number of distinct responses.
#' @param level The level of the tests that choose `d`.
#' @param formula A formula such as `y ~ .` or `y ~ log(a) + b`.
#' @param ... For the formula method, the default method's arguments.
#' @return An object of class `"pfc"`, with `d`, `coefficients` (\eqn{p} by
#'   \eqn{d}), `center`, `eigenvalues` and `tests`. The last is a data frame
#'   with each dimension's log-likelihood, parameter count, BIC and test.
#' @seealso [predict.pfc()] for the methods.
#' @references
#' Cook, R. D. (2007). Fisher lecture: dimension reduction in regression.
#' *Statistical Science* 22, 1--26.
#'
#' Cook, R. D. and Forzani, L. (2008). Principal fitted components for dimension
#' reduction in regression. *Statistical Science* 23, 485--501.
#' @examples
#' pfc(Species ~ ., iris)
#' coef(pfc(mtcars[c("wt", "hp", "disp", "qsec")], mtcars$mpg, d = 1))
#' @export
pfc <- function(x, ...) UseMethod("pfc")

# nolint start: object_name_linter. `na.action` is the name that R users know.

#' @rdname pfc
#' @export
pfc.default <- function(x, y, d = NULL, error = "unstructured", degree = 3,
                        level = 0.05, na.action = getOption("na.action"), ...) {
  check_no_dots(...)
  solver <- pfc_solvers[[check_choice(error, names(pfc_solvers))]]
  level <- check_number(level, 0, 1)
  degree <- check_count(degree, 1L, 10L)
  table <- as_table(x)
  response <- check_response(y, table$n)
  table <- complete_with(table, list(response), na.action, default_threads())
  response <- response_rows(response, data_rows(table, seq_len(table$n)))
  model <- solver(table, response_span(response, degree))
  tests <- dimension_tests(model, table$n)
  d <- if (is.null(d)) {
    which(c(tests$p_value[-nrow(tests)], 1) >= level)[[1L]] - 1L
  } else {
    check_count(d, 0L, length(model$values))
  }
  coefficients <- model$vectors[, seq_len(d), drop = FALSE]
  dimnames(coefficients) <- list(table$names, component_names(d, "PFC"))
  fit <- structure(class = "pfc", list(
    d = d, error = error, coefficients = coefficients,
    center = stats::setNames(model$center, table$names),
    eigenvalues = model$values, tests = tests, n = table$n, response = response,
    response_name = "Response", na.action = table$na.action,
    call = user_call(match.call(), "pfc"), format_version = fit_format
  ))
  with_data(fit, table, 1L)
}

#' @rdname pfc
#' @export
pfc.formula <- function(formula, data, d = NULL, subset,
                        na.action = getOption("na.action"), ...) {
  if (length(formula) != 3L) {
    abort("The formula must have a response, as in `y ~ .`.")
  }
  data <- if (!missing(data)) formula_data(data)
  rows <- if (!missing(subset)) substitute(subset)
  frame <- formula_frame(formula, data, rows)
  predictors <- structure(
    frame[-1L],
    terms = stats::delete.response(attr(frame, "terms"))
  )
  fit <- pfc.default(
    term_columns(predictors), frame[[1L]], d, ...,
    na.action = na.action
  )
  fit$terms <- prediction_terms(predictors, names(data))
  fit$response_name <- names(frame)[[1L]]
  fit$formula <- stats::formula(attr(frame, "terms"))
  fit$call <- user_call(match.call(), "pfc")
  fit
}

# nolint end

# Each solver returns the `center`, every component (`vectors`, `values`), and
# for d = 0, 1, ... the `log_det` of the error's covariance in `p` dimensions.
unstructured_pfc <- function(table, span) {
  too_few <- function(...) {
    abort(
      "Unstructured errors need n > p + r, but n = ", table$n, ", p = ",
      length(table$columns), " and r = ", span$size,
      ". Use `error = \"isotropic\"` or fewer columns."
    )
  }
  white <- tryCatch(whiten_source(table), ngca_too_wide = too_few)
  p <- white$rank
  if (table$n <= p + span$size) too_few()
  axes <- fitted_axes(map_rows(table, white$center, white$whitener), span)
  unexplained <- 1 - axes$variances
  check_error_variance(unexplained)
  root <- qr(t(white$inverse_whitener), LAPACK = TRUE)$qr
  list(
    center = white$center, vectors = white$whitener %*% axes$vectors,
    values = axes$variances / unexplained, p = p, r = span$size,
    log_det = 2 * sum(log(abs(diag(root)))) + cumsum(c(0, log(unexplained))),
    error_parameters = p * (p + 1) / 2
  )
}

isotropic_pfc <- function(table, span) {
  p <- length(table$columns)
  if (p == 0L) {
    abort("`x` has no columns.")
  }
  center <- colMeans(map_rows(table, numeric(p), rep(1, p)))
  centred <- map_rows(table, center, rep(1, p))
  axes <- fitted_axes(centred, span)
  total <- sum(centred^2) / table$n
  unexplained <- total - cumsum(c(0, axes$variances))
  check_error_variance(unexplained / total)
  list(
    center = center, vectors = axes$vectors, values = axes$variances, p = p,
    r = span$size, log_det = p * log(unexplained / p), error_parameters = 1
  )
}

pfc_solvers <- list(unstructured = unstructured_pfc, isotropic = isotropic_pfc)

check_error_variance <- function(shares) {
  if (!isTRUE(min(shares) > 1e-12)) {
    abort(
      "The response explains a combination of the predictors exactly, so the ",
      "likelihood has no maximum. Is the response among the predictors?"
    )
  }
}

# The eigenvectors of the covariance of the fitted values.
fitted_axes <- function(centred, span) {
  count <- min(ncol(centred), span$size)
  parts <- svd(span$coordinates(centred) / sqrt(nrow(centred)), count, count)
  leading <- max.col(t(abs(parts$u)) > 0.999 * apply(abs(parts$u), 2L, max),
    ties.method = "first"
  )
  signs <- sign(parts$u[cbind(leading, seq_len(count))])
  list(
    vectors = parts$v * rep(signs, each = ncol(centred)),
    variances = parts$d[seq_len(count)]^2
  )
}

dimension_tests <- function(model, n) {
  p <- model$p
  d <- seq_along(model$log_det) - 1L
  log_lik <- -n / 2 * (p + p * log(2 * pi) + model$log_det)
  parameters <- p + d * (p - d + model$r) + model$error_parameters
  statistic <- 2 * (log_lik[[length(d)]] - log_lik)
  df <- (p - d) * (model$r - d)
  p_value <- stats::pchisq(statistic, df, lower.tail = FALSE)
  data.frame(
    d, log_lik, parameters,
    bic = log(n) * parameters - 2 * log_lik, statistic, df,
    p_value = replace(p_value, df == 0, NA)
  )
}
