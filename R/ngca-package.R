#' @keywords internal
#' @useDynLib ngca, .registration = TRUE, .fixes = "C_"
"_PACKAGE"
