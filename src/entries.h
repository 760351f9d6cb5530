/* Every .Call entry point: its name, argument count and arguments. ffi.h makes
 * prototypes of these and init.c registers them; R calls C_<name>. */

/* ffi_axes.c */
ENTRY(orient, 3, SEXP scores, SEXP turnable, SEXP threads)

/* ffi_chf.c */
ENTRY(chf_evaluate, 4, SEXP y, SEXP basis, SEXP exact, SEXP threads)
ENTRY(chf_descend, 3, SEXP y, SEXP start, SEXP control)
ENTRY(chf_moments, 2, SEXP v, SEXP threads)
ENTRY(chf_forces, 3, SEXP y, SEXP v, SEXP threads)
ENTRY(mean_kernel, 2, SEXP y, SEXP threads)

/* ffi_clusters.c */
ENTRY(k_means, 3, SEXP y, SEXP k, SEXP tries)
ENTRY(t_mixture, 4, SEXP y, SEXP model, SEXP labels, SEXP control)

/* ffi_data.c */
ENTRY(column_ranges, 2, SEXP data, SEXP threads)
ENTRY(incomplete_rows, 1, SEXP data)
ENTRY(column_checksums, 2, SEXP data, SEXP threads)
ENTRY(column_middles, 1, SEXP data)
ENTRY(map_rows, 4, SEXP data, SEXP center, SEXP map, SEXP threads)
ENTRY(moment_sums, 5, SEXP data, SEXP center, SEXP map, SEXP radial,
      SEXP threads)
ENTRY(centred_rows, 3, SEXP data, SEXP shift, SEXP factor)
ENTRY(cross_rows, 6, SEXP data, SEXP center, SEXP h, SEXP groups, SEXP count,
      SEXP threads)
ENTRY(winsorised_sizes, 2, SEXP x, SEXP share)
ENTRY(row_squares, 1, SEXP u)

/* ffi_engine.c */
ENTRY(kernel_variants, 0, void)
ENTRY(use_kernels, 1, SEXP name)
ENTRY(forbid_threads, 0, void)
ENTRY(product, 4, SEXP a, SEXP b, SEXP transpose_a, SEXP threads)
ENTRY(row_gram, 2, SEXP a, SEXP threads)
ENTRY(leading_eigen, 3, SEXP a, SEXP count, SEXP threads)
ENTRY(quasi_directions, 3, SEXP p, SEXP first, SEXP count)

/* ffi_inference.c */
ENTRY(measure_turns, 4, SEXP scores, SEXP rotation, SEXP rule, SEXP evidence)
ENTRY(axis_scores, 2, SEXP scores, SEXP components)
ENTRY(score_root, 6, SEXP z, SEXP v, SEXP u, SEXP h, SEXP jacobians, SEXP sums)
ENTRY(solve_influence, 2, SEXP jacobian, SEXP influence)
ENTRY(chf_factor, 3, SEXP moments, SEXP q, SEXP known)
ENTRY(whitening_covariance, 4, SEXP v, SEXP roots, SEXP signal, SEXP rest)
ENTRY(loading_blocks, 2, SEXP root, SEXP loadings)

/* ffi_kinds.c */
ENTRY(measure_shapes, 4, SEXP y, SEXP scores, SEXP weights, SEXP size)

/* ffi_methods.c */
ENTRY(cumulant_fit, 4, SEXP y, SEXP d, SEXP start, SEXP control)
ENTRY(hessian_fit, 4, SEXP y, SEXP d, SEXP start, SEXP control)
ENTRY(mipp_fit, 4, SEXP y, SEXP d, SEXP start, SEXP control)
ENTRY(imak_fit, 4, SEXP y, SEXP d, SEXP start, SEXP control)
ENTRY(sngca_fit, 4, SEXP y, SEXP d, SEXP start, SEXP control)
ENTRY(sdp_fit, 4, SEXP y, SEXP d, SEXP start, SEXP control)

/* ffi_search.c */
ENTRY(search, 6, SEXP y, SEXP known, SEXP d, SEXP stop_at_noise, SEXP cutoffs,
      SEXP control)
ENTRY(is_crowded, 1, SEXP y)
ENTRY(marginal_evidence, 1, SEXP u)

/* ffi_outliers.c */
ENTRY(column_spreads, 1, SEXP x)
ENTRY(tail_axes, 2, SEXP y, SEXP start)
ENTRY(isolation, 3, SEXP data, SEXP view, SEXP threads)
ENTRY(farthest_columns, 4, SEXP data, SEXP center, SEXP map, SEXP threads)
ENTRY(squared_lengths, 4, SEXP data, SEXP center, SEXP map, SEXP threads)
ENTRY(best_splits, 4, SEXP y, SEXP starts, SEXP noise, SEXP limit)
ENTRY(blame_variables, 4, SEXP y, SEXP effects, SEXP ordinary, SEXP threads)

/* ffi_region.c */
ENTRY(tilt_between, 3, SEXP basis, SEXP rest, SEXP other)
ENTRY(apply_tilt, 3, SEXP basis, SEXP rest, SEXP tilt)
ENTRY(ellipsoid_sizes, 3, SEXP tilts, SEXP across, SEXP within)
ENTRY(edge_along, 5, SEXP holds, SEXP basis, SEXP rest, SEXP ray, SEXP guess)
ENTRY(row_log_ratios, 1, SEXP u)

/* ffi_score.c */
ENTRY(fit_score, 4, SEXP u, SEXP weights, SEXP error_variance, SEXP mixtures)
ENTRY(score_values, 3, SEXP score, SEXP u, SEXP weights)
ENTRY(score_jacobians, 3, SEXP score, SEXP u, SEXP diagonal)
ENTRY(align_axes, 3, SEXP u, SEXP weights, SEXP error_variance)
ENTRY(refine, 4, SEXP y, SEXP weights, SEXP start, SEXP max_iter)
ENTRY(newton_step, 3, SEXP before, SEXP sums, SEXP most_growth)

/* ffi_evidence.c */
ENTRY(basis_evidence, 2, SEXP y, SEXP basis)
ENTRY(margin_nodes, 0, void)
ENTRY(margin_sums, 5, SEXP data, SEXP center, SEXP map, SEXP log_ratios,
      SEXP threads)
ENTRY(margin_counts, 1, SEXP u)
ENTRY(ascent_steps, 3, SEXP frame, SEXP gradients, SEXP curvatures)
ENTRY(judge_margins, 4, SEXP counts, SEXP sizes, SEXP q, SEXP shapes_only)

/* ffi_series.c */
ENTRY(lag_products, 2, SEXP u, SEXP lags)
ENTRY(lag_one_products, 1, SEXP y)

/* ffi_sparse.c */
ENTRY(screen_pairs, 5, SEXP x, SEXP cumulants, SEXP leads, SEXP keep,
      SEXP threads)
ENTRY(climb_sets, 6, SEXP x, SEXP sets, SEXP directions, SEXP scan, SEXP index,
      SEXP threads)
ENTRY(extend_sets, 5, SEXP x, SEXP sets, SEXP directions, SEXP index,
      SEXP threads)
