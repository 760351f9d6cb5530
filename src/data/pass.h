/* One pass over a table, a block of rows at a time. */
#ifndef NGCA_PASS_H
#define NGCA_PASS_H

#include "data/table.h"

enum { BLOCK_ROWS = 512 };

/* From this many columns a block outgrows the caches, and its products are
 * worth sharing out. */
enum { WIDE_COLUMNS = 600 };

/* Takes a row x to ((x - center) * factors) matrix. */
typedef struct {
  const double *center;
  const double *factors; /* NULL for ones */
  const double *matrix;  /* p by width; NULL for the identity */
  int width;
} affine_map;

typedef struct {
  ptrdiff_t first, count, stride;
  int width;
  const double *weights; /* the table's, from `first` on; or NULL */
  const double *centred; /* count by p: the rows before the matrix */
  double *values; /* count by width, with that stride; free to overwrite */
  workspace *ws;  /* see run_lean_pass(); else NULL */
} block;

/* Adds a block's share to `sums`. It runs inside a task. */
typedef void block_visitor(const void *context, const block *rows,
                           double *sums);

typedef struct {
  block_visitor *visit;
  const void *context;
  ptrdiff_t sum_count;
  double flops_per_row;
} pass;

/* Adds the visitor's sums over all mapped rows to `sums`, in an order that
 * does not depend on the thread count. */
void run_pass(workspace *ws, const table *x, const affine_map *map,
              const pass *work, double *sums);

/* The same for a visitor that does not read `centred`, which saves much memory
 * on wide tables. If the mapped rows are wide, the blocks take turns on the
 * main thread and have `ws`, so that the visitor may share out its work. */
void run_lean_pass(workspace *ws, const table *x, const affine_map *map,
                   const pass *work, double *sums);

/* Writes `width` columns of the rows before the matrix, from column `start`. */
void centre_columns(const table *x, const affine_map *map, const block *rows,
                    int start, int width, double *out);

#endif
