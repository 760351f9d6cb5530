#include "axes/dependence.h"

#include <math.h>
#include <string.h>

#include "core/linalg.h"
#include "core/threads.h"
#include "search/dependence.h"

enum { AXIS_FUNCTIONS = 5, AXES_A_TASK = 4, MOST_ROWS = 2000 };

/* Between independent axes, n times the sum is at most a chi-squared with these
 * degrees of freedom, as white axes have no linear correlation. */
enum { DEGREES = AXIS_FUNCTIONS * AXIS_FUNCTIONS - 1 };

/* Uncapped, one row that is far out on two axes by chance would link them. */
static const float CAP = 3;

typedef struct {
  rows functions;
  double *sums, *dependence;
  int d;
} pair_job;

/* Sets a few axes against themselves and all later ones. */
static void correlate_axes(void *data, ptrdiff_t task, int worker) {
  const pair_job *job = data;
  const rows *f = &job->functions;
  const ptrdiff_t d = job->d;
  const ptrdiff_t first = task * AXES_A_TASK;
  const ptrdiff_t count = d - first < AXES_A_TASK ? d - first : AXES_A_TASK;
  const ptrdiff_t height = (d - first) * AXIS_FUNCTIONS;
  const ptrdiff_t width = count * AXIS_FUNCTIONS;
  const float *from = f->x + first * AXIS_FUNCTIONS * f->stride;
  double *sums =
      job->sums + (ptrdiff_t)worker * f->p * AXES_A_TASK * AXIS_FUNCTIONS;
  memset(sums, 0, sizeof(double) * (size_t)(height * width));
  simd->add_cross_f(height, width, f->stride, from, f->stride, from, f->stride,
                    sums, height);
  for (ptrdiff_t column = 0; column < width; column++) {
    const ptrdiff_t a = first + column / AXIS_FUNCTIONS;
    for (ptrdiff_t b = a + 1; b < d; b++) {
      const double *block =
          sums + column * height + (b - first) * AXIS_FUNCTIONS;
      job->dependence[b + a * d] +=
          dot(AXIS_FUNCTIONS, block, block) / (double)f->n / (double)f->n;
      job->dependence[a + b * d] = job->dependence[b + a * d];
    }
  }
}

static void sum_correlations(workspace *ws, const rows *u, double *dependence) {
  const int d = u->p;
  const int all = d * AXIS_FUNCTIONS;
  pair_job job = {
      new_rows(ws, u->n, all),
      TAKE(ws, double,
           (ptrdiff_t)all *AXES_A_TASK *AXIS_FUNCTIONS * ws->threads),
      dependence, d};
  for (int j = 0; j < d; j++) {
    const workspace_mark inner = ws->top;
    const rows axis = {column_of(u, j), u->n, u->stride, 1};
    const rows own = features_of(ws, &axis).for_spread;
    float *to = column_of(&job.functions, j * AXIS_FUNCTIONS);
    for (ptrdiff_t i = 0; i < own.stride * AXIS_FUNCTIONS; i++) {
      const float below_cap = own.x[i] < CAP ? own.x[i] : CAP;
      to[i] = below_cap > -CAP ? below_cap : -CAP;
    }
    workspace_release(ws, inner);
  }
  memset(dependence, 0, sizeof(double) * (size_t)d * (size_t)d);
  run_tasks(ws, correlate_axes, &job, (d + AXES_A_TASK - 1) / AXES_A_TASK,
            (double)u->n * all * AXES_A_TASK * AXIS_FUNCTIONS);
}

void measure_dependence(workspace *ws, const rows *y, const double *rotation,
                        double *dependence) {
  const workspace_mark mark = ws->top;
  const rows few = thinned_rows(ws, y, MOST_ROWS);
  const rows u = rows_times(ws, &few, rotation, y->p);
  sum_correlations(ws, &u, dependence);
  workspace_release(ws, mark);
}

bool discount_chance(const rows *y, double *dependence) {
  const ptrdiff_t d = y->p;
  const double n = fmin((double)y->n, MOST_ROWS);
  /* Laurent and Massart's bound on the tail, at 1 in 100 over all the pairs. */
  const double tail = log(50.0 * (double)(d * d));
  const double chance = DEGREES + 2 * sqrt(DEGREES * tail) + 2 * tail;
  double total = 0;
  ptrdiff_t links = 0;
  for (ptrdiff_t i = 0; i < d * d; i++) {
    total += dependence[i] * n;
    dependence[i] *= dependence[i] * n > chance;
    links += dependence[i] > 0;
  }
  /* Each link has been counted twice. */
  return 2 * links < d &&
         total < DEGREES * (double)(d * (d - 1)) * (1.2 + 2 / (double)d);
}
