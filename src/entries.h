/* Every .Call entry point: its name, argument count and arguments. ffi.h makes
 * prototypes of these and init.c registers them; R calls C_<name>. */

/* ffi_engine.c */
ENTRY(kernel_variants, 0, void)
ENTRY(use_kernels, 1, SEXP name)
ENTRY(product, 3, SEXP a, SEXP b, SEXP transpose_a)
ENTRY(elementary, 1, SEXP x)
ENTRY(quasi_directions, 3, SEXP p, SEXP first, SEXP count)
