template:
  bootstrap: 5

news:
  cran_dates: false

articles:
  - title: Using ngca
    navbar: ~
    contents: [ngca, design, uncertainty, large-data]
  - title: Evidence
    navbar: Evidence
    contents: [methods-compared, thesis]

reference:
  - title: Find the components
    contents: [ngca-package, ngca, ngca_dim, ngca-design, ngca-sparse, ngca_shards]
  - title: Find groups and odd rows
    contents:
      - ends_with("ngca_clusters")
      - ends_with("ngca_outliers")
  - title: Read and use a fit
    contents:
      - summary.ngca
      - coef.ngca
      - predict.ngca
      - plot.ngca
      - biplot.ngca
      - screeplot.ngca
      - ngca_upgrade
  - title: Say how sure it is
    contents:
      - vcov.ngca
      - ends_with("ngca_region")
      - ngca_stability
      - ngca_test
      - ngca_gaussian_test
  - title: Work with other packages
    contents: [tidy.ngca, autoplot.ngca, step_ngca]
  - title: Choose an estimator
    contents:
      - ngca-efficient
      - ngca-chf
      - ngca-cumulant
      - ngca-mipp
      - ngca-imak
      - ngca-sngca
      - ngca_compare
      - ends_with("pfc")
  - title: Study the theory
    contents: [ngca_sim, subspace_dist, ngca_criterion, ngca_acov]
