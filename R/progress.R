# Messages on the stages of a long fit. `source$started` is when it began.

quiet_seconds <- 2

report_progress <- function(source, stage) {
  if (is.null(source$started) || !getOption("ngca.progress", interactive())) {
    return(invisible())
  }
  spent <- proc.time()[["elapsed"]] - source$started
  if (spent >= quiet_seconds || isTRUE(getOption("ngca.progress"))) {
    inform("ngca, after ", round(spent), " s: ", stage, class = "ngca_progress")
  }
}
