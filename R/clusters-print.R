#' @export
print.ngca_clusters <- function(x, ...) {
  x <- current_fit(x)
  writeLines(strwrap(clusters_heading(x), exdent = 2L))
  if (x$k > 1L) {
    cat("\n")
    print_groups(group_table(x))
  }
  print_notes(clusters_notes(x))
  invisible(x)
}

#' Summarise groups
#'
#' The sizes of the groups, the variables that set each apart, and the support
#' for each number of groups.
#'
#' @param object A fit from [ngca_clusters()].
#' @param x A summary.
#' @param digits How many decimals to print.
#' @param top The most variables to print in each table.
#' @param ... Not used.
#' @return A list with
#' \describe{
#'   \item{`groups`}{A data frame of each group's `size`, its `share` of the
#'     rows, its `certainty` (its rows' mean probability of being in it), and
#'     the variables that it is `set_apart_by`.}
#'   \item{`differences`}{For each variable and group, the group's mean less
#'     that of the other rows, in standard deviations within groups.}
#'   \item{`weights`}{The scores' weights on the standardised variables. They
#'     show which variables matter when no single one sets a group apart.}
#'   \item{`support`}{As [ngca_clusters()] describes it.}
#' }
#' @examples
#' summary(ngca_clusters(iris[1:4]))
#' @export
summary.ngca_clusters <- function(object, ...) {
  check_no_dots(...)
  object <- current_fit(object)
  structure(class = "summary.ngca_clusters", list(
    heading = clusters_heading(object), k = object$k,
    groups = group_table(object), differences = group_differences(object),
    weights = object$coefficients * object$scale, support = object$support,
    notes = clusters_notes(object)
  ))
}

#' @rdname summary.ngca_clusters
#' @export
print.summary.ngca_clusters <- function(x, digits = 2L, top = 12L, ...) {
  digits <- check_count(digits, 0L, 15L)
  top <- check_count(top)
  writeLines(strwrap(x$heading, exdent = 2L))
  if (x$k > 1L) {
    cat("\n")
    print_groups(x$groups)
    cat("\nEach group's mean less the others', in standard deviations:\n")
    print_largest(x$differences, digits, top)
    cat("\nThe scores' weights on the standardised variables:\n")
    print_largest(x$weights, digits, top)
  }
  cat("\nSupport for each number of groups:\n")
  support <- x$support
  measured <- c("gain", "overlap", "support")
  support[measured] <- round(support[measured], digits)
  support$distinct <- ifelse(support$distinct, "yes", "no")
  support$distinct[support$k == 1L] <- ""
  support[[" "]] <- ifelse(support$k == x$k, "<-", "")
  print(support, row.names = FALSE)
  print_notes(x$notes)
  invisible(x)
}

clusters_heading <- function(fit) {
  paste0(
    counted(fit$k, "group"), if (fit$k_chosen) " (chosen from the data)",
    " in ", counted(length(fit$center), "variable"), ", from ",
    counted(fit$n, "row")
  )
}

# What a reader must know before trusting the groups, a sentence each.
clusters_notes <- function(fit) {
  lone <- fit$lone_rows
  c(
    if (fit$k == 1L && fit$k_chosen) {
      "Found no distinct groups: one population explains the data."
    },
    if (!fit$support$distinct[fit$support$k == fit$k]) {
      "These groups are not distinct: one population could be cut up as well."
    },
    if (fit$n_omitted > 0L) {
      paste(counted(fit$n_omitted, "row"), "left out for missing values.")
    },
    if (length(lone) > 0L) {
      paste0(
        "Far from all others, so kept from swaying the groups: ",
        plural(length(lone), "row"), " ", list_some(lone, 8L), "."
      )
    },
    if (!fit$converged) "EM stopped before it converged."
  )
}

print_notes <- function(notes) {
  if (length(notes) > 0L) writeLines(c("", strwrap(notes, exdent = 2L)))
}

variable_names <- function(fit) {
  names <- names(fit$center)
  if (is.null(names)) names <- character(length(fit$center))
  ifelse(nzchar(names), names, paste0("V", seq_along(names)))
}

# Variables by groups. A variable that is constant in every group is measured
# against a tenth of its whole spread.
group_differences <- function(fit) {
  shares <- fit$sizes / fit$n
  unit <- replace(fit$scale, fit$scale == 0, Inf)
  means <- (t(fit$means) - fit$center) / unit
  within <- sqrt(drop((t(fit$deviations) / unit)^2 %*% shares))
  within[within < 1e-6] <- 0.1
  others <- rep(pmax(1 - shares, 1 / fit$n), each = nrow(means))
  differences <- (means - drop(means %*% shares)) / others / within
  `rownames<-`(differences, variable_names(fit))
}

# In standard deviations: a smaller difference does not set a group apart.
least_difference <- 0.8

group_table <- function(fit) {
  differences <- group_differences(fit)
  describe <- function(g) {
    gaps <- differences[, g]
    largest <- utils::head(order(-abs(gaps)), 3L)
    largest <- largest[abs(gaps[largest]) >= least_difference]
    sides <- ifelse(gaps[largest] > 0, "high", "low")
    if (length(largest) == 0L) {
      return("no single variable")
    }
    toString(paste(sides, rownames(differences)[largest]))
  }
  groups <- seq_len(fit$k)
  data.frame(
    cluster = groups, size = unname(fit$sizes),
    share = unname(fit$sizes) / fit$n,
    certainty = vapply(groups, function(g) {
      mean(fit$probabilities[which(fit$cluster == g), g])
    }, 0),
    set_apart_by = vapply(groups, describe, "")
  )
}

print_groups <- function(groups) {
  column <- function(title, values) format(c(title, values), justify = "right")
  writeLines(paste(
    column("group", groups$cluster),
    column("rows", format(groups$size, big.mark = ",")),
    column("certainty", sprintf("%.2f", groups$certainty)),
    c("set apart by", groups$set_apart_by),
    sep = "  "
  ))
}

print_largest <- function(table, digits, top) {
  rownames(table) <- rownames(table, do.NULL = FALSE, prefix = "V")
  rows <- utils::head(order(-apply(abs(table), 1L, max)), top)
  print(round(table[rows, , drop = FALSE], digits))
  if (nrow(table) > top) cat("and", nrow(table) - top, "more\n")
}
