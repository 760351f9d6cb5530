# Sourced by every script here. They run on Debian, as root if a package is
# missing, and write only to a scratch folder that is removed afterwards.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
root=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/library"
export R_LIBS=$scratch/library LANG=C.UTF-8 LC_ALL=C.UTF-8 TZ=UTC
export MAKEFLAGS=${MAKEFLAGS:--j2}

step() { printf '\n== %s\n' "$*"; }

fail() {
  echo "$*" >&2
  exit 1
}

# Installs those of the named Debian packages that are missing.
need() {
  if [ "$(dpkg-query -W -f '${db:Status-Status}\n' "$@" 2>&1 | sort -u)" != installed ]; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
  fi
}

# Debian's builds suit Debian's R, which CRAN's current versions may not.
need_suggests() {
  need pandoc $(Rscript -e '
    suggests <- strsplit(read.dcf("DESCRIPTION", "Suggests"), ",")[[1]]
    base <- rownames(installed.packages(priority = "base"))
    names <- setdiff(trimws(sub("[(].*", "", suggests)), base)
    cat(paste0("r-cran-", tolower(names)))')
}

# Builds $tarball; arguments go to R CMD build.
build_tarball() {
  (cd "$scratch" && R CMD build "$@" "$root")
  tarball=$(echo "$scratch"/ngca_*.tar.gz)
}

# Installs the package with the given lines as the user's Makevars.
install_with() {
  build_tarball --no-build-vignettes
  printf '%s\n' "$@" >"$scratch/Makevars"
  R_MAKEVARS_USER=$scratch/Makevars R CMD INSTALL --no-test-load --no-byte-compile "$tarball"
}

# Runs the tests on the installed package; the argument is a filter.
run_tests() {
  NOT_CRAN=true Rscript -e 'testthat::test_dir("tests/testthat",
    filter = if (nzchar(commandArgs(TRUE))) commandArgs(TRUE),
    reporter = "check", package = "ngca", load_package = "installed")' "${1:-}"
}

# The filter for the test files that run each kernel variant.
kernel_tests() {
  (cd tests/testthat && grep -l with_kernels test-*.R) |
    sed -E 's/^test-(.*)\.R$/^\1$/' | paste -sd '|'
}

# R CMD check --as-cran on $tarball, less what needs the internet. A warning
# fails it.
check_tarball() {
  _R_CHECK_CRAN_INCOMING_REMOTE_=false _R_CHECK_SYSTEM_CLOCK_=false \
    R CMD check --as-cran --output="$scratch" "$@" "$tarball"
  if grep -E '^Status: .*(ERROR|WARNING)' "$scratch/ngca.Rcheck/00check.log"; then
    fail "R CMD check is not clean."
  fi
}

# Runs the R code of the README's first command, away from the checkout.
run_readme_example() {
  mkdir "$scratch/example"
  sed -n "/^Rscript tools\/install.R && /,/^\`\`\`/p" README.md |
    sed -e 's|^Rscript tools/install.R && ||' -e '$d' >"$scratch/example/run"
  (cd "$scratch/example" && bash -e run && test -s crabs.png)
}
