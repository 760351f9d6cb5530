/* Whitened rows in single precision, which is ample for a search and for a
 * score whose own error is far larger. */
#ifndef NGCA_ROWS_H
#define NGCA_ROWS_H

#include "core/workspace.h"

/* Column-major, with each column padded by zeros to `stride` entries. */
typedef struct {
  float *x;
  ptrdiff_t n, stride;
  int p;
} rows;

static inline float *column_of(const rows *y, int j) {
  return y->x + j * y->stride;
}

rows new_rows(workspace *ws, ptrdiff_t n, int p);
rows rows_from(workspace *ws, const double *x, ptrdiff_t n, int p);

/* White rows, rounded far below their sampling error. The same data in another
 * order or other units then nearly always give the very same numbers, which a
 * long climb needs if it is to end at the same peak. */
rows white_rows(workspace *ws, const double *x, ptrdiff_t n, int p);

/* At most `most` rows, evenly spaced. */
rows thinned_rows(workspace *ws, const rows *z, ptrdiff_t most);

/* y w, for w of size y->p by m. */
rows rows_times(workspace *ws, const rows *y, const double *w, int m);

/* to += factor * from */
void add_scaled(ptrdiff_t n, float factor, const float *from, float *to);

/* to += factor * each row's squared length */
void add_row_squares(workspace *ws, const rows *x, float factor, float *to);

/* mean(a b), for two columns shaped like those of `like`. */
double mean_product(const rows *like, const float *a, const float *b);

/* a' b / n, as a packed a->p by b->p matrix. */
double *mean_products(workspace *ws, const rows *a, const rows *b);

/* The coordinates of y in the complement of orthonormal `basis` (p by k), whose
 * own orthonormal basis goes to `axes` (p by p - k, with room for p by p). */
rows complement_rows(workspace *ws, const rows *y, const double *basis, int k,
                     double *axes);

#endif
