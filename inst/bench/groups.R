# ngca_clusters(): real tables with known groups, one population, groups along
# a narrow direction, mistyped values and time.
#
#   Rscript inst/bench/groups.R <folder> [parts]
#
# The parts are real, peers, single, narrow, mistyped, speed and tall. <folder>
# has bench/groups.R, which defines the 15 "main" sets and the measures, and
# bench/group-peers.csv, the peers' results on them. Every set is read from the
# CRAN package named, which has its source and credit; labels are for scoring
# only. The method was developed on the "main" and "more" sets, and not on those
# "held back". The peers need mclust; NA means that one failed or ran too long.
source("inst/bench/common.R")
options(ngca.threads = 1L)

arguments <- commandArgs(TRUE)
folder <- file.path(arguments[[1L]], "bench")
source(file.path(folder, "groups.R"))

made <- function(package, name, make) function() make(cran_data(package, name))

of_classes <- function(columns, group, classes) {
  function(data) {
    data <- data[data[[group]] %in% classes, ]
    labelled(data[columns], data[[group]])
  }
}

caret_data <- function(name) {
  found <- new.env()
  utils::data(list = name, package = "caret", envir = found)
  found
}

more_sets <- list(
  seeds = from("datasetsICR", "seeds", 1:7, "variety"),
  diabetes = from("mclust", "diabetes", -1, "class"),
  glass = from("mlbench", "Glass", 1:9, function(d) d$Type %in% 1:3),
  coffee = from("pgmm", "coffee", -(1:2), "Variety"),
  fish = from("rrcov", "fish", 1:6, "Species"),
  customers = from("datasetsICR", "customers", 3:8, "Channel"),
  oil = function() with(caret_data("oil"), labelled(fattyAcids, oilType)),
  spam = from("kernlab", "spam", 1:57, "type"),
  pottery = from("rrcov", "pottery", 1:6, "origin"),
  fruit = from("rrcov", "fruit", seq(2, 257, by = 12), "cultivar"),
  letters = made(
    "mlbench", "LetterRecognition",
    of_classes(-1, "lettr", c("A", "B", "C", "L"))
  ),
  cells = function() {
    data <- caret_data("segmentationData")$segmentationData
    labelled(data[4:61], data$Class)
  },
  zoo = from("mlbench", "Zoo", 1:16, "type"),
  wolves = from("rrcov", "wolves", 4:12, "location"),
  cars = from("datasets", "mtcars", c(1, 3:7), "cyl")
)

held_sets <- list(
  flea = from("tourr", "flea", 1:6, "species"),
  hemophilia = from("rrcov", "hemophilia", 1:2, "gr"),
  wine27 = from("pgmm", "wine", -1, "Type"),
  beans = from("beans", "beans", 1:16, "class"),
  salmon = from("rrcov", "salmon", 2:3, "Origin"),
  bankruptcy = from("MixGHD", "bankruptcy", 2:3, "Y"),
  ionosphere = from("mlbench", "Ionosphere", 3:34, "Class"),
  vowel = from("mlbench", "Vowel", 2:10, "Class"),
  areas = from("pgmm", "olive", -(1:2), "Area"),
  votes = made("mlbench", "HouseVotes84", function(d) {
    labelled(sapply(d[-1], function(v) ifelse(is.na(v), 0.5, v == "y")), d[[1]])
  }),
  # The images are summed over blocks of 4 by 4 pixels.
  digits = made("MBCbook", "usps358", function(d) {
    block <- rep(rep(1:4, each = 4), 16) + 4 * rep(0:3, each = 64)
    labelled(as.matrix(d[-1]) %*% outer(block, 1:16, "=="), d[[1]])
  }),
  puffin = from("MBCbook", "puffin", -1, 1),
  shuttle = made(
    "mlbench", "Shuttle",
    of_classes(1:9, "Class", c("Rad.Flow", "High", "Bypass"))
  ),
  pima = function() {
    data <- rbind(MASS::Pima.tr, MASS::Pima.te)
    labelled(data[1:7], data$type)
  },
  soil = from("rrcov", "soil", -(1:2), "D")
)

families <- list(main = group_sets, more = more_sets, "held back" = held_sets)

clusters <- function(...) suppressMessages(ngca_clusters(...))

stack <- function(items, row) do.call(rbind, lapply(items, row))

over_sets <- function(measure, which = names(families)) {
  stack(which, function(family) {
    stack(names(families[[family]]), function(name) {
      set <- families[[family]][[name]]()
      k <- nlevels(set$group)
      data.frame(
        family,
        set = name, n = nrow(set$x), p = ncol(set$x), k,
        measure(set$x, set$group, k)
      )
    })
  })
}

print_means <- function(results, measures, by) {
  print(stats::aggregate(results[measures], results[by], mean, na.rm = TRUE))
}

# NULL if `code` fails or runs past the limit. Only a child process can be
# stopped inside compiled code.
limited <- function(code, seconds = 20) {
  job <- parallel::mcparallel(tryCatch(code, error = function(e) NULL))
  result <- parallel::mccollect(job, wait = FALSE, timeout = seconds)
  if (is.null(result)) {
    tools::pskill(job$pid, tools::SIGKILL)
    suppressWarnings(parallel::mccollect(job))
  }
  result[[1L]]
}

# Mclust() looks for its own functions where it is called from.
fit_mclust <- function(x, k = 1:9) {
  fit <- quote(Mclust(x, k, verbose = FALSE))
  eval(fit, list(x = x, k = k), asNamespace("mclust"))
}

peer_results <- function(x, group, k) {
  set.seed(1)
  components <- stats::prcomp(x, scale. = TRUE)$x
  leading <- components[, seq_len(min(k - 1L, ncol(x)))]
  whole <- limited(fit_mclust(x, k))
  plane <- if (!is.null(whole)) limited(mclust::MclustDR(whole)$dir)
  rand <- function(labels) {
    if (is.null(labels)) NA else adjusted_rand(labels, group)
  }
  data.frame(
    peer = c("kmeans", "pca_mclust", "mclust"),
    rand = c(
      rand(stats::kmeans(scale(x), k, 50L, 20L)$cluster),
      rand(limited(fit_mclust(leading, k))$classification),
      rand(whole$classification)
    ),
    picture = c(
      NA, picture_accuracy(components, group),
      if (is.null(plane)) NA else picture_accuracy(plane, group)
    )
  )
}

own_results <- function(x, group, k) {
  given <- clusters(x, k)
  chosen <- clusters(x)
  data.frame(
    rand = adjusted_rand(given$cluster, group),
    picture = picture_accuracy(predict(given), group), k_chosen = chosen$k,
    rand_chosen = adjusted_rand(chosen$cluster, group)
  )
}

gaussian <- function(n, p) matrix(stats::rnorm(n * p), n)
t_rows <- function(df) {
  function(n, p) gaussian(n, p) / sqrt(stats::rchisq(n, df) / df)
}
populations <- list(
  gaussian = gaussian, t4 = t_rows(4), t10 = t_rows(10),
  t4_columns = function(n, p) matrix(stats::rt(n * p, 4), n),
  gamma4 = function(n, p) matrix(stats::rgamma(n * p, 4), n),
  lognormal = function(n, p) exp((gaussian(n, p) + stats::rnorm(n)) / 4),
  skew_normal = function(n, p) gaussian(n, p) + 2 * abs(stats::rnorm(n))
)

# Groups 5 standard deviations apart on one variable, beside 30 Gaussian ones.
narrow_case <- function(k, mixing, n = 600L, p = 31L) {
  group <- factor(sample(k, n, TRUE))
  x <- gaussian(n, p)
  x[, 1L] <- x[, 1L] + 5 * as.integer(group)
  spreads <- switch(mixing,
    narrow = c(0.02, seq(5, 1, length.out = p - 1L)),
    extreme = c(1e-5, 10^stats::runif(p - 1L, -2, 1))
  )
  turn <- gaussian(p, p)
  if (!is.null(spreads)) turn <- spreads * qr.Q(qr(turn))
  list(x = x %*% turn, group = group)
}

cpu_seconds <- function(run) {
  started <- proc.time()
  calls <- 0L
  repeat {
    run()
    calls <- calls + 1L
    spent <- sum((proc.time() - started)[1:2])
    if (spent > 0.3) break
  }
  spent / calls
}

parts <- list(
  real = function() {
    results <- over_sets(own_results)
    save_results(results, "groups-real", timed = FALSE)
    print_means(results, c("rand", "picture", "rand_chosen"), "family")
  },
  peers = function() {
    results <- over_sets(peer_results, c("more", "held back"))
    main <- utils::read.csv(file.path(folder, "group-peers.csv"))
    results <- rbind(cbind(family = "main", main)[names(results)], results)
    save_results(results, "groups-peers", timed = FALSE)
    print_means(results, c("rand", "picture"), c("peer", "family"))
  },
  single = function() {
    sizes <- cbind(c(30, 100, 100, 200, 500, 5000), c(3, 2, 10, 15, 20, 3))
    results <- stack(names(populations), function(law) {
      stack(asplit(sizes, 1L), function(size) {
        one <- vapply(1:20, function(run) {
          set.seed(run)
          x <- populations[[law]](size[[1L]], size[[2L]])
          if (run %% 2L == 0L) x <- x %*% gaussian(ncol(x), ncol(x))
          clusters(x)$k == 1L
        }, NA)
        data.frame(law, n = size[[1L]], p = size[[2L]], one_group = mean(one))
      })
    })
    save_results(results, "groups-single", timed = FALSE)
  },
  narrow = function() {
    results <- stack(c("random", "narrow", "extreme"), function(mixing) {
      stack(2:3, function(k) {
        runs <- stack(1:2, function(run) {
          set.seed(run)
          case <- narrow_case(k, mixing)
          own <- own_results(case$x, case$group, k)
          rbind(
            data.frame(
              peer = c("ngca_clusters", "ngca_clusters, k chosen"),
              rand = c(own$rand, own$rand_chosen), picture = c(own$picture, NA)
            ),
            peer_results(case$x, case$group, k)
          )
        })
        means <- stats::aggregate(runs[-1L], list(method = runs$peer), mean)
        data.frame(mixing, k, means)
      })
    })
    save_results(results, "groups-narrow", timed = FALSE)
  },
  mistyped = function() {
    results <- over_sets(which = "main", function(x, group, k) {
      clean <- list(clusters(x, k), clusters(x))
      runs <- vapply(1:4, function(run) {
        set.seed(run)
        rows <- sample(nrow(x), 3L)
        cells <- cbind(rows, sample(ncol(x), 3L, TRUE))
        x[cells] <- x[cells] * c(10, 0.1, 100, 10)[[run]]
        agreement <- adjusted_rand(
          clusters(x, k)$cluster[-rows], clean[[1L]]$cluster[-rows]
        )
        c(agreement = agreement, same_k = clusters(x)$k == clean[[2L]]$k)
      }, numeric(2L))
      t(rowMeans(runs))
    })
    save_results(results, "groups-mistyped", timed = FALSE)
    print_means(results, c("agreement", "same_k"), "family")
  },
  # A run of Mclust() that is stopped after 15 seconds counts as 5, to allow for
  # a busy machine, so the ratios are lower bounds.
  speed = function() {
    loadNamespace("mclust")
    peer <- function(...) {
      seconds <- limited(cpu_seconds(function() fit_mclust(...)), 15)
      if (is.null(seconds)) 5 else seconds
    }
    clusters(iris[1:4])
    results <- over_sets(which = "main", function(x, group, k) {
      data.frame(
        given = cpu_seconds(function() clusters(x, k)),
        mclust_given = peer(x, k),
        chosen = cpu_seconds(function() clusters(x)), mclust_chosen = peer(x)
      )
    })
    save_results(results, "groups-speed")
    print(with(results, exp(colMeans(log(
      cbind(given = mclust_given / given, chosen = mclust_chosen / chosen)
    )))))
  },
  tall = function() {
    results <- stack(c(1e4, 1e5, 1e6), function(n) {
      set.seed(1)
      case <- narrow_case(3L, "random", n, 20L)
      given <- cpu_seconds(function() clusters(case$x, 3L))
      chosen <- system.time(fit <- clusters(case$x))[["user.self"]]
      data.frame(
        n,
        p = 20L, given, chosen, k_chosen = fit$k,
        rand = adjusted_rand(fit$cluster, case$group)
      )
    })
    save_results(results, "groups-tall")
  }
)

wanted <- if (length(arguments) > 1L) arguments[-1L] else names(parts)
for (part in wanted) parts[[part]]()
