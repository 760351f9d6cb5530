test_that("a frame leaves the room asked for, and can share one scale", {
  drawn({
    plot.new()
    frame <- open_frame(c(0, 4), c(0, 5), right = 1, top = 0.5, equal = TRUE)
    room <- par("usr")[c(2, 4)] - c(frame$x[2], frame$y[2])
    expect_equal(room / xyinch(), c(1, 0.5))
    expect_equal(xinch(), yinch())
    expect_true(frame$x[1] <= 0 && frame$x[2] >= 4)
  })
})
