#include "core/large_product.h"

#include <string.h>

#include "core/threads.h"
#include "simd/kernels.h"

/* A panel of a is whole tiles for every variant, and a strip of b stays in the
 * second cache while the panels of one slab go by. */
enum { PANEL_ROWS = 32, STRIP_COLUMNS = 96, DEPTH = 384, SLAB_ROWS = 1536 };

typedef struct {
  ptrdiff_t rows, columns, depth, ldc, first_row;
  strided b;
  double *panels, *strips, *c;
  bool lower;
} slab_job;

static ptrdiff_t least(ptrdiff_t a, ptrdiff_t b) { return a < b ? a : b; }

static strided from_entry(strided a, ptrdiff_t i, ptrdiff_t j) {
  a.values += i * a.down + j * a.across;
  return a;
}

static void pack(ptrdiff_t m, ptrdiff_t n, strided a, double *to) {
  for (ptrdiff_t j = 0; j < n; j++) {
    const double *column = a.values + j * a.across;
    if (a.down == 1) {
      memcpy(to + j * m, column, sizeof(double) * (size_t)m);
      continue;
    }
    for (ptrdiff_t i = 0; i < m; i++) {
      to[i + j * m] = column[i * a.down];
    }
  }
}

static void strip_task(void *data, ptrdiff_t task, int worker) {
  const slab_job *job = data;
  const ptrdiff_t first = task * STRIP_COLUMNS;
  const ptrdiff_t width = least(STRIP_COLUMNS, job->columns - first);
  const ptrdiff_t depth = job->depth;
  double *strip = job->strips + (ptrdiff_t)worker * STRIP_COLUMNS * DEPTH;
  pack(width, depth, transposed(from_entry(job->b, 0, first)), strip);
  for (ptrdiff_t i = 0; i < job->rows; i += PANEL_ROWS) {
    const ptrdiff_t rows = least(PANEL_ROWS, job->rows - i);
    const ptrdiff_t wanted =
        job->lower ? least(width, job->first_row + i + rows - first) : width;
    if (wanted > 0) {
      simd->multiply_d(rows, wanted, depth, job->panels + i * depth, rows,
                       strip, width, 1, job->c + i + first * job->ldc, job->ldc,
                       true);
    }
  }
}

static void add_slabs(workspace *ws, ptrdiff_t m, ptrdiff_t n, ptrdiff_t k,
                      strided a, strided b, double *c, slab_job job) {
  const workspace_mark mark = ws->top;
  job.panels = TAKE(ws, double, least(m, SLAB_ROWS) * least(k, DEPTH));
  job.strips = TAKE(ws, double, (ptrdiff_t)ws->threads *STRIP_COLUMNS *DEPTH);
  for (ptrdiff_t l = 0; l < k; l += DEPTH) {
    job.depth = least(DEPTH, k - l);
    job.b = from_entry(b, l, 0);
    for (job.first_row = 0; job.first_row < m; job.first_row += SLAB_ROWS) {
      job.rows = least(SLAB_ROWS, m - job.first_row);
      job.columns = job.lower ? job.first_row + job.rows : n;
      job.c = c + job.first_row;
      for (ptrdiff_t i = 0; i < job.rows; i += PANEL_ROWS) {
        pack(least(PANEL_ROWS, job.rows - i), job.depth,
             from_entry(a, job.first_row + i, l), job.panels + i * job.depth);
      }
      poll_interrupt();
      run_tasks(ws, strip_task, &job,
                (job.columns + STRIP_COLUMNS - 1) / STRIP_COLUMNS,
                2.0 * STRIP_COLUMNS * (double)(job.rows * job.depth));
    }
  }
  workspace_release(ws, mark);
}

bool is_large_product(ptrdiff_t m, ptrdiff_t n, ptrdiff_t k) {
  return least(m, n) >= PANEL_ROWS && (double)m * (double)n * (double)k > 2e8;
}

void add_large_product(workspace *ws, ptrdiff_t m, ptrdiff_t n, ptrdiff_t k,
                       strided a, strided b, double *c, ptrdiff_t ldc) {
  add_slabs(ws, m, n, k, a, b, c, (slab_job){.ldc = ldc});
}

void add_large_square(workspace *ws, ptrdiff_t m, ptrdiff_t k, strided a,
                      double *c) {
  add_slabs(ws, m, m, k, a, transposed(a), c,
            (slab_job){.ldc = m, .lower = true});
}

void mirror_lower(ptrdiff_t m, double *c) {
  for (ptrdiff_t first = 0; first < m; first += PANEL_ROWS) {
    for (ptrdiff_t j = first + 1; j < m; j++) {
      for (ptrdiff_t i = first; i < least(first + PANEL_ROWS, j); i++) {
        c[i + j * m] = c[j + i * m];
      }
    }
  }
}
