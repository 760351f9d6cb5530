#include "axes/shape.h"

#include "core/linalg.h"
#include "core/products.h"
#include "core/threads.h"
#include "search/marginal.h"

enum { AXES_A_TASK = 6 };

typedef struct {
  const double *u, *rotation;
  ptrdiff_t n, d;
  selection_penalty none;
  /* For each worker: the task's axes and one column of squares. */
  double *scratch;
  rows single;
  double *evidence, *skewness;
} shape_job;

static void describe_some(void *data, ptrdiff_t task, int worker) {
  const shape_job *job = data;
  const ptrdiff_t n = job->n;
  const ptrdiff_t first = task * AXES_A_TASK;
  const ptrdiff_t count =
      job->d - first < AXES_A_TASK ? job->d - first : AXES_A_TASK;
  double *squares = job->scratch + n * (AXES_A_TASK + 1) * worker;
  double *axis = squares + n;
  float *single = column_of(&job->single, worker);
  product(n, count, job->d, job->u, job->rotation + first * job->d, axis);
  for (ptrdiff_t j = first; j < first + count; j++, axis += n) {
    simd->times_d(n, axis, axis, squares);
    job->skewness[j] = dot(n, squares, axis) / (double)n;
    simd->round_to_single(n, axis, 0x1p-24, single);
    job->evidence[j] = judge_marginal(single, &job->none, NULL).evidence;
  }
}

void describe_axes(workspace *ws, const double *u, ptrdiff_t n, int d,
                   const double *rotation, double *evidence, double *skewness) {
  const workspace_mark mark = ws->top;
  shape_job job = {u,
                   rotation,
                   n,
                   d,
                   penalty_for(n, 1),
                   TAKE(ws, double, n *(AXES_A_TASK + 1) * ws->threads),
                   new_rows(ws, n, ws->threads),
                   evidence,
                   skewness};
  run_tasks(ws, describe_some, &job, (d + AXES_A_TASK - 1) / AXES_A_TASK,
            (double)n * AXES_A_TASK * (4 * d + 200));
  workspace_release(ws, mark);
}
