gaussian_rows <- function(n, p) matrix(rnorm(n * p), n)

# The first `size` rows are a group of spread `sd`, `shift` away.
with_group <- function(n, p, size, shift, sd = 1) {
  x <- gaussian_rows(n, p)
  x[seq_len(size), ] <- sd * x[seq_len(size), ]
  x[seq_len(size), 1] <- x[seq_len(size), 1] + shift
  x %*% gaussian_rows(p, p)
}

# Clusters of these sizes, each `apart` from every other.
clustered_rows <- function(sizes, p, apart) {
  cluster <- rep(seq_along(sizes), sizes)
  gaussian_rows(length(cluster), p) + (apart / sqrt(2) * diag(p))[cluster, ]
}

flagged <- function(...) which(suppressMessages(ngca_outliers(...))$outlier)

outlier_scores <- function(...) suppressMessages(ngca_outliers(...))$score

package_data <- function(name, package) {
  testthat::skip_if_not_installed(package)
  found <- new.env()
  utils::data(list = name, package = package, envir = found)
  found[[name]]
}

# Two signals among three Gaussian columns, and one wrong value.
mistyped <- function() {
  set.seed(1)
  x <- cbind(runif(300), sqrt(rexp(300)), gaussian_rows(300, 3))
  dimnames(x) <- list(paste0("r", 1:300), c("a", "b", "c", "e", "g"))
  x[7, "c"] <- 15
  x
}
