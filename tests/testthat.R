library(testthat)
library(ngca)

test_check("ngca")
