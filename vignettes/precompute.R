# Remakes the vignettes, which are too slow to run when the package is built.
# From the package's root, with the package installed:
#
#   Rscript vignettes/precompute.R              all of them
#   Rscript vignettes/precompute.R thesis       one of them
#
# <name>.Rmd.orig is the source. It is knitted in vignettes/ to <name>.Rmd and
# figures/<name>-<chunk>-1.png, which are committed. A source reads benchmark
# figures with read.csv(system.file("bench/results/x.csv", package = "ngca")).

precompute <- function(name) {
  prefix <- paste0(name, "-")
  unlink(Sys.glob(file.path("figures", paste0(prefix, "*.png"))))
  knitr::opts_chunk$set(
    collapse = TRUE, comment = "#>", error = FALSE, fig.cap = "",
    fig.path = file.path("figures", prefix), fig.width = 7, fig.height = 4.5,
    dpi = 96, dev.args = list(pointsize = 11)
  )
  knitr::knit(
    paste0(name, ".Rmd.orig"), paste0(name, ".Rmd"),
    envir = new.env(parent = globalenv()), quiet = TRUE
  )
}

setwd("vignettes")
wanted <- commandArgs(trailingOnly = TRUE)
if (length(wanted) == 0L) {
  wanted <- sub(".Rmd.orig", "", Sys.glob("*.Rmd.orig"), fixed = TRUE)
}
for (name in wanted) message("Wrote ", precompute(name))
