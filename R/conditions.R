# Pieces are pasted, so that users' text is never read as a format.
abort <- function(..., class = NULL, data = NULL) {
  stop(errorCondition(paste0(...), data = data, class = c(class, "ngca_error")))
}

warn <- function(..., class = NULL) {
  warning(warningCondition(paste0(...), class = c(class, "ngca_warning")))
}

inform <- function(..., class = NULL) {
  condition <- simpleMessage(paste0(..., "\n"))
  class(condition) <- c(class, "ngca_message", class(condition))
  message(condition)
}
