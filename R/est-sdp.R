# Documented with SNGCA, whose test functions and adaptation it shares.

sdp_control <- function(functions = NULL, delta = 0, steps = NULL,
                        whiten = TRUE, solver_steps = 60, max_iter = 4) {
  c(
    adaptation_control(functions, 250, steps, whiten, solver_steps, max_iter),
    list(delta = check_number(delta))
  )
}

sdp_fit <- function(y, d, start, control) {
  control <- adaptation_settings(control, ncol(y), 2 * ncol(y))
  raw <- .Call(C_sdp_fit, y, d, start, control)
  bounds <- c(lower = raw$extra[1L], upper = raw$extra[2L])
  gap <- if (bounds[[2L]] > 0) 1 - bounds[[1L]] / bounds[[2L]] else 0
  classical_result(raw, bounds = bounds, duality_gap = gap)
}
