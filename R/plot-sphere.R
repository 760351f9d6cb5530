# A region for three variables, on the sphere of directions.

# The unit vector that stands for a subspace, in the standardised variables.
subspace_direction <- function(fit, basis) {
  weights <- standardised_whitener(fit) %*% basis
  if (fit$d == 2L) weights <- complement(weights)
  drop(weights) / sqrt(sum(weights^2))
}

# Points round the region's edge, a row each, on the side of `estimate`.
sphere_outline <- function(region, estimate) {
  fit <- region$fit
  exact <- region$type == "exact"
  holds <- function(basis) region_holds(region, basis)
  rays <- circle_points(if (exact) 37L else 145L)[-1L, ]
  t(apply(rays, 1L, function(ray) {
    tilt <- positive_power(region$across, 0.5) %*% matrix(ray, 3L - fit$d) %*%
      positive_power(region$within, 0.5)
    reach <- sqrt(sum(tilt^2))
    ray <- tilt / reach
    if (exact) reach <- edge_along(holds, region$centre, ray, reach)
    edge <- apply_tilt(region$centre, min(reach, pi / 2) * ray)
    direction <- subspace_direction(fit, edge)
    if (sum(direction * estimate) < 0) -direction else direction
  }))
}

# Axes for a viewer who faces `front`: right, up and towards the viewer.
camera_facing <- function(front) {
  up <- if (abs(front[[3L]]) < 0.95 * sqrt(sum(front^2))) 3L else 2L
  axes <- qr.Q(qr(cbind(front, diag(3L)[, up])), complete = TRUE)[, 3:1]
  axes[, 2L] <- axes[, 2L] * sign(axes[up, 2L])
  axes[, 3L] <- axes[, 3L] * sign(sum(axes[, 3L] * front))
  axes[, 1L] <- axes[, 1L] * sign(det(axes))
  axes
}

plot_sphere <- function(region, main = NULL, ...) {
  check_drawable(region)
  fit <- region$fit
  estimate <- subspace_direction(fit, fit$basis)
  outline <- sphere_outline(region, estimate)
  old <- graphics::par(c("mfrow", "cex", "mex", "mar", "oma", "pty"))
  on.exit(graphics::par(old))
  graphics::par(
    mfrow = c(1L, 2L), mar = c(3.5, 1, 1, 1), pty = "s",
    oma = c(0, 0, if (is.null(main)) 0 else 2, 0)
  )
  # Facing a little towards the nearest octant shows all three axes.
  camera <- camera_facing(estimate + 0.4 * ifelse(estimate < 0, -1, 1))
  draw_globe(camera, variable_labels(fit))
  draw_estimate(outline %*% camera[, 1:2], estimate %*% camera[, 1:2])
  for (rival in rivals_of(region$contest)) {
    seen <- subspace_direction(fit, rival$basis) %*% camera
    graphics::points(seen[, 1:2, drop = FALSE] * sign(seen[, 3L]), col = 2L)
  }
  what <- c("Direction of the coefficients", "Normal of the fitted plane")
  graphics::mtext(what[[fit$d]], 1L, 2, cex = graphics::par("cex"))
  draw_note(rivals_note(region), 0.8)
  graphics::par(mar = c(3.5, 3.8, 1, 1))
  plot_close_up(outline %*% camera_facing(estimate))
  graphics::title(main, outer = TRUE, ...)
}

draw_estimate <- function(outline, estimate) {
  draw_outline(outline)
  graphics::points(estimate, pch = 16L, cex = 0.6, col = group_colours(1L))
}

draw_globe <- function(camera, labels) {
  graphics::plot.new()
  graphics::plot.window(c(-1.1, 1.1), c(-1.1, 1.1), asp = 1)
  circle <- circle_points(181L)
  graphics::polygon(circle, col = "grey98", border = "grey40")
  draw_near_side <- function(curve, col) {
    seen <- curve %*% camera
    seen[seen[, 3L] < 0, ] <- NA
    graphics::lines(seen[, 1:2], col = col)
  }
  for (angle in pi / 6 * (-2:3)) {
    col <- if (angle %in% c(0, pi / 2)) "grey55" else "grey85"
    draw_near_side(cbind(cos(angle) * circle, sin(angle)), col)
    meridian <- outer(circle[, 1L], c(cos(angle), sin(angle)))
    draw_near_side(cbind(meridian, circle[, 2L]), col)
  }
  side <- ifelse(camera[, 3L] < 0, -1, 1)
  poles <- side * camera[, 1:2]
  graphics::points(poles, pch = 3L)
  labels <- paste0(ifelse(side < 0, "-", ""), labels)
  draw_labels(poles + 1e-3, labels, list(x = c(-1.2, 1.2)))
}

# The azimuthal view from the estimate, in which distance is the angle to it.
plot_close_up <- function(seen) {
  sine <- sqrt(rowSums(seen[, 1:2]^2))
  angle <- atan2(sine, seen[, 3L]) * 180 / pi
  degrees <- seen[, 1:2] * angle / pmax(sine, 1e-300)
  limits <- c(-1.1, 1.1) * max(abs(degrees), 1e-9)
  graphics::plot.new()
  frame <- open_frame(limits, limits, equal = TRUE)
  draw_estimate(degrees, cbind(0, 0))
  label_frame(frame, "Degrees from the estimate", "Degrees")
}
