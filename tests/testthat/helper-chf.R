# Equation 2.5 as the plain double sum, for whitened rows.
direct_criterion <- function(y, basis, constant = TRUE) {
  kernel <- function(x) exp(-as.matrix(dist(x))^2 / 2)
  v <- y %*% basis
  q <- ncol(y) - ncol(basis)
  rest <- rowSums(y^2) - rowSums(v^2)
  mean(kernel(v) * (3^(-q / 2) - 2^(1 - q / 2) * exp(-rest / 4))) +
    if (constant) mean(kernel(y)) else 0
}

orthonormal_draw <- function(p, d) qr.Q(qr(matrix(rnorm(p * d), p)))

# The basis of `sim` with its first axis turned into the noise by `angle`.
tilted_basis <- function(sim, angle) {
  axes <- solve(sim$mixing)
  basis <- sim$basis
  basis[, 1] <- cos(angle) * axes[, 1] + sin(angle) * axes[, ncol(axes)]
  basis
}
