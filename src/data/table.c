#include "data/table.h"

#include <R_ext/Arith.h>
#include <R_ext/Utils.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

#include "core/threads.h"
#include "simd/kernels.h"

enum { RUN = 2048, PILOT_ROWS = 63 };

const double *column_run(const table *x, int j, ptrdiff_t first,
                         ptrdiff_t count, double *buffer) {
  const column from = x->columns[j];
  if (from.real && !x->rows) {
    return from.real + x->skipped + first;
  }
  for (ptrdiff_t i = 0; i < count; i++) {
    const ptrdiff_t row =
        x->rows ? x->rows[first + i] - 1 : x->skipped + first + i;
    if (from.real) {
      buffer[i] = from.real[row];
    } else {
      buffer[i] = from.whole[row] == INT_MIN ? NA_REAL : from.whole[row];
    }
  }
  return buffer;
}

static ptrdiff_t run_length(const table *x, ptrdiff_t first) {
  return x->n - first < RUN ? x->n - first : RUN;
}

typedef struct {
  const table *x;
  double *out;
  int *finite;
} column_job;

static void range_task(void *data, ptrdiff_t j, int worker) {
  (void)worker;
  const column_job *job = data;
  double buffer[RUN];
  double range[] = {INFINITY, -INFINITY};
  bool finite = true;
  for (ptrdiff_t first = 0; first < job->x->n; first += RUN) {
    const ptrdiff_t count = run_length(job->x, first);
    const double *run = column_run(job->x, (int)j, first, count, buffer);
    finite = simd->widen_range(count, run, range) && finite;
  }
  job->out[2 * j] = range[0];
  job->out[2 * j + 1] = range[1];
  job->finite[j] = finite;
}

void column_ranges(const workspace *ws, const table *x, double *ranges,
                   int *finite) {
  column_job job = {.x = x};
  job.out = ranges;
  job.finite = finite;
  run_tasks(ws, range_task, &job, x->p, 10 * (double)x->n);
}

/* The sum of (2 i + 1) times the folded bits of value i, modulo 2^64. An odd
 * factor has an inverse, so no change to one value leaves the sum alone. */
static void checksum_task(void *data, ptrdiff_t j, int worker) {
  (void)worker;
  const column_job *job = data;
  double buffer[RUN];
  uint64_t sum = 0;
  for (ptrdiff_t first = 0; first < job->x->n; first += RUN) {
    const ptrdiff_t count = run_length(job->x, first);
    const double *run = column_run(job->x, (int)j, first, count, buffer);
    for (ptrdiff_t i = 0; i < count; i++) {
      uint64_t bits;
      memcpy(&bits, run + i, sizeof bits);
      sum += (bits ^ bits >> 32) * (uint64_t)(2 * (first + i) + 1);
    }
  }
  job->out[j] = (double)((sum ^ sum << 32) >> 11);
}

void column_checksums(const workspace *ws, const table *x, double *sums) {
  column_job job = {.x = x};
  job.out = sums;
  run_tasks(ws, checksum_task, &job, x->p, 10 * (double)x->n);
}

void flag_incomplete(const table *x, int *flags) {
  double buffer[RUN];
  for (int j = 0; j < x->p; j++) {
    poll_interrupt();
    for (ptrdiff_t first = 0; first < x->n; first += RUN) {
      const ptrdiff_t count = run_length(x, first);
      const double *run = column_run(x, j, first, count, buffer);
      for (ptrdiff_t i = 0; i < count; i++) {
        flags[first + i] |= isnan(run[i]) != 0;
      }
    }
  }
}

void column_middles(const table *x, double *middles) {
  const int count = x->n < PILOT_ROWS ? (int)x->n : PILOT_ROWS;
  double values[PILOT_ROWS];
  for (int j = 0; j < x->p && count > 0; j++) {
    for (int i = 0; i < count; i++) {
      values[i] = *column_run(x, j, i * x->n / count, 1, values + i);
    }
    rPsort(values, count, count / 2);
    middles[j] = values[count / 2];
  }
}
