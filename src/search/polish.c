#include "search/polish.h"

#include <math.h>
#include <string.h>

#include "core/linalg.h"
#include "core/threads.h"
#include "search/marginal.h"

#include "simd/kernels.h"

enum { SCRATCH_COLUMNS = 5, SCRATCH_VECTORS = 3 };
static const double LONGEST_STEP = 0.4;

typedef struct {
  const rows *z;
  const features *f;
  candidates *starts;
  polish_limits limits;
  selection_penalty penalty;
  float *columns, *single;
  double *vectors;
} polish_job;

void ascent_step(int q, const double *w, double curvature, double longest,
                 double *step) {
  project_out(q, 1, w, step);
  const double divisor = fmax(curvature, sqrt(dot(q, step, step)) / longest);
  for (int j = 0; j < q && divisor > 0; j++) {
    step[j] /= divisor;
  }
}

/* The evidence at `w`, and the Newton step from it. */
static double assess(const polish_job *job, int worker, const double *w,
                     double *step) {
  const rows *z = job->z;
  const int q = z->p;
  float *u = job->columns + z->stride * SCRATCH_COLUMNS * worker;
  float *slopes = u + z->stride;
  float *single = job->single + padded(q) * worker;
  for (int j = 0; j < q; j++) {
    single[j] = (float)w[j];
    step[j] = 0;
  }
  simd->multiply_f(z->stride, 1, q, z->x, z->stride, single, 1, 1, u, z->stride,
                   false);
  verdict v = judge_marginal(u, &job->penalty, slopes);
  add_dependence(job->f, u, &job->penalty, &v, slopes, slopes + z->stride);
  simd->add_cross_f(q, 1, z->stride, z->x, z->stride, slopes, 0, step, q);
  ascent_step(q, w, v.curvature * (double)z->n, LONGEST_STEP, step);
  return v.evidence;
}

static void polish_one(void *data, ptrdiff_t task, int worker) {
  const polish_job *job = data;
  const int q = job->z->p;
  const size_t bytes = sizeof(double) * (size_t)q;
  double *w = candidate(job->starts, (int)task);
  double *step = job->vectors + padded(q) * SCRATCH_VECTORS * worker;
  double *trial = step + q;
  double *next = trial + q;
  double evidence = assess(job, worker, w, step);
  double damping = 1;
  for (int i = 0; i < job->limits.steps &&
                  damping * sqrt(dot(q, step, step)) > job->limits.tolerance;
       i++) {
    for (int j = 0; j < q; j++) {
      trial[j] = w[j] + damping * step[j];
    }
    normalise(q, trial);
    const double reached = assess(job, worker, trial, next);
    /* Binning makes the evidence slightly rough, so tiny falls are let pass. */
    if (reached < evidence - 0.1) {
      damping /= 3;
      continue;
    }
    /* The secant rule: where along the step the slope would have vanished. */
    const double kept = dot(q, next, step) / dot(q, step, step);
    damping = fmin(damping / fmax(1 - kept, 0.5), 2);
    evidence = reached;
    memcpy(w, trial, bytes);
    memcpy(step, next, bytes);
  }
  job->starts->merits[task] = evidence;
}

void polish(workspace *ws, const rows *z, const features *f, candidates *starts,
            polish_limits limits, candidates *found) {
  const workspace_mark mark = ws->top;
  const ptrdiff_t width = padded(z->p) * ws->threads;
  polish_job job = {z,
                    f,
                    starts,
                    limits,
                    penalty_for(z->n, z->p),
                    TAKE(ws, float, z->stride *SCRATCH_COLUMNS * ws->threads),
                    TAKE(ws, float, width),
                    TAKE(ws, double, width *SCRATCH_VECTORS)};

  run_tasks(ws, polish_one, &job, starts->count,
            (1.0 + limits.steps) * (double)z->n *
                (8 * (z->p + f->for_mean.p) + 200));
  for (int i = 0; i < starts->count; i++) {
    offer(found, candidate(starts, i), starts->merits[i]);
  }
  workspace_release(ws, mark);
}
