# Skewed, light-tailed, heavy-tailed and clustered sources in turn.
assorted_sources <- function(n, d) {
  sapply(seq_len(d), function(j) {
    switch(j %% 4 + 1,
      rexp(n), runif(n), rt(n, 4), rnorm(n) + 4 * (runif(n) < 0.3)
    )
  })
}

mixed_up <- function(sources) {
  sources %*% matrix(rnorm(ncol(sources)^2), ncol(sources))
}

# For each source, its largest correlation with a score.
recovery <- function(scores, sources) apply(abs(cor(scores, sources)), 2L, max)
