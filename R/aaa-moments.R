# Negentropy from the third and fourth moments.
negentropy <- function(u) colMeans(u^3)^2 / 12 + (colMeans(u^4) - 3)^2 / 48
