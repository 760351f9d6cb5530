/* Orthogonal matching pursuit of each row by the variables' effects. */
#include "outliers/blame.h"

#include "core/linalg.h"
#include "core/products.h"
#include "core/threads.h"

enum { ROWS_PER_TASK = 256 };

/* A variable with less of its effect left lies in the span of those picked. */
static const double LEAST_ROOM = 1e-9;

typedef struct {
  const blame_problem *problem;
  double *scratch;
  ptrdiff_t scratch_size;
  int *out;
} blame_job;

static int best_variable(int p, const double *along, const double *room) {
  int best = -1;
  double most = -1;
  for (int j = 0; j < p; j++) {
    if (room[j] > LEAST_ROOM && along[j] * along[j] > most * room[j]) {
      most = along[j] * along[j] / room[j];
      best = j;
    }
  }
  return best;
}

static void blame_row(const blame_problem *b, ptrdiff_t i, double *scratch,
                      int *out) {
  const int p = b->p;
  const int r = b->r;
  double *along = scratch;
  double *room = along + p;
  double *left = room + p;
  double *basis = left + r;
  for (int k = 0; k < r; k++) {
    left[k] = b->y[i + k * b->n];
  }
  for (int j = 0; j < p; j++) {
    room[j] = 1;
  }
  for (int step = 0; step < MOST_BLAMED; step++) {
    product(p, 1, r, b->effects, left, along);
    const int j = best_variable(p, along, room);
    if (j < 0) {
      return;
    }
    out[i + step * b->n] = j + 1;
    double *axis = basis + (ptrdiff_t)step * r;
    for (ptrdiff_t k = 0; k < r; k++) {
      axis[k] = b->effects[j + k * p];
    }
    project_out(r, step, basis, axis);
    normalise(r, axis);
    project_out(r, 1, axis, left);
    if (dot(r, left, left) <= b->ordinary) {
      return;
    }
    product(p, 1, r, b->effects, axis, along);
    for (int other = 0; other < p; other++) {
      room[other] -= along[other] * along[other];
    }
  }
}

static void blame_task(void *data, ptrdiff_t task, int worker) {
  const blame_job *job = data;
  const ptrdiff_t first = task * ROWS_PER_TASK;
  for (ptrdiff_t i = first; i < first + ROWS_PER_TASK && i < job->problem->n;
       i++) {
    blame_row(job->problem, i, job->scratch + worker * job->scratch_size,
              job->out);
  }
}

void blame_variables(workspace *ws, const blame_problem *problem, int *out) {
  const ptrdiff_t p = problem->p;
  const ptrdiff_t r = problem->r;
  /* The extra entries keep workers off each other's cache lines. */
  blame_job job = {.problem = problem,
                   .scratch_size = 2 * p + (1 + MOST_BLAMED) * r + 16};
  job.scratch = TAKE(ws, double, job.scratch_size * ws->threads);
  job.out = out;
  run_tasks(ws, blame_task, &job,
            (problem->n + ROWS_PER_TASK - 1) / ROWS_PER_TASK,
            ROWS_PER_TASK * (8.0 * (double)(p * r) + 500));
}
