# What `code` draws, from the device's display list: for each primitive, such as
# C_plotXY or C_text, the list of its calls' arguments.
drawn <- function(code, width = 7, height = 7) {
  grDevices::pdf(NULL, width, height)
  on.exit(grDevices::dev.off())
  grDevices::dev.control("enable")
  force(code)
  calls <- lapply(grDevices::recordPlot()[[1]], function(x) as.list(x[[2]]))
  primitive <- vapply(calls, function(call) {
    if (is.list(call[[1]])) toString(call[[1]]$name) else ""
  }, "")
  split(lapply(calls, `[`, -1), primitive)
}

drawn_text <- function(drawing) {
  calls <- drawing[c("C_text", "C_mtext", "C_title")]
  unname(rapply(calls, identity, "character"))
}

# The largest set of symbols in a drawing, sorted by x.
drawn_points <- function(drawing) {
  calls <- Filter(function(call) identical(call[[2]], "p"), drawing$C_plotXY)
  call <- calls[[which.max(vapply(calls, function(x) length(x[[1]]$x), 1))]]
  points <- data.frame(x = call[[1]]$x, y = call[[1]]$y, col = call[[5]])
  points[order(points$x), ]
}
