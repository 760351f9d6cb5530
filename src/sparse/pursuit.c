#include "sparse/pursuit.h"

#include <math.h>
#include <string.h>

#include "core/linalg.h"
#include "core/products.h"
#include "core/threads.h"
#include "methods/subspace.h"
#include "simd/kernels.h"

enum { CLIMB_STEPS = 8, BATCH = 8 };
static const double LONGEST_STEP = 0.4;
static const double BACKTRACK = 0.4;
static const double GAIN_WORTH_A_STEP = 0.2;

/* The least share of a variable's variance that a set must leave unexplained,
 * given sums in single precision. */
static const double LEAST_RESIDUAL = 1e-4;

/* One worker's view of one set. */
typedef struct {
  const set_pursuit *pursuit;
  double *frame; /* n by size, orthonormal, and a column for the score */
  double *u, *waves;
  const double *ones;
  double means[WAVES], weights[WAVES];
} set_view;

static set_view *open_views(workspace *ws, const set_pursuit *pursuit) {
  const ptrdiff_t n = pursuit->n;
  set_view *views = TAKE(ws, set_view, ws->threads);
  const double *ones = filled(ws, n, 1);
  for (int worker = 0; worker < ws->threads; worker++) {
    views[worker] =
        (set_view){.pursuit = pursuit,
                   .frame = TAKE(ws, double, (pursuit->size + 1) * n),
                   .u = TAKE(ws, double, n),
                   .waves = TAKE(ws, double, WAVES *n),
                   .ones = ones};
  }
  return views;
}

/* Makes column k of the frame a unit vector orthogonal to those before. */
static void orthogonalise_column(const set_view *view, ptrdiff_t k) {
  const ptrdiff_t n = view->pursuit->n;
  double *column = view->frame + k * n;
  double along[LARGEST_SET + 1];
  cross_product(k, 1, n, view->frame, column, along);
  scale_values(k, -1, along);
  along[k] = 1;
  product(n, 1, k + 1, view->frame, along, view->u);
  double square = 0;
  cross_product(1, 1, n, view->u, view->u, &square);
  const double scale = square > 0 ? 1 / sqrt(square) : 0;
  product(n, 1, 1, view->u, &scale, column);
}

static void load_set(const set_view *view, ptrdiff_t set) {
  const set_pursuit *pursuit = view->pursuit;
  const ptrdiff_t n = pursuit->n;
  for (ptrdiff_t k = 0; k < pursuit->size; k++) {
    const ptrdiff_t variable = pursuit->sets[k + set * pursuit->size] - 1;
    memcpy(view->frame + k * n, pursuit->x + variable * n,
           sizeof(double) * (size_t)n);
    orthogonalise_column(view, k);
  }
}

static double wave_index(set_view *view, const double *direction) {
  const set_pursuit *pursuit = view->pursuit;
  const ptrdiff_t n = pursuit->n;
  double scaled[FREQUENCIES] = {0};
  add_multiple(FREQUENCIES, sqrt((double)n), pursuit->frequencies, scaled);
  product(n, 1, pursuit->size, view->frame, direction, view->u);
  product(n, FREQUENCIES, 1, view->u, scaled, view->waves);
  simd->sincos_d(n * FREQUENCIES, view->waves, view->waves + n * FREQUENCIES,
                 view->waves);
  cross_product(WAVES, 1, n, view->waves, view->ones, view->means);
  scale_values(WAVES, 1 / (double)n, view->means);
  double departures[WAVES];
  memcpy(departures, view->means, sizeof(departures));
  for (int f = 0; f < FREQUENCIES; f++) {
    departures[f] -=
        exp(-pursuit->frequencies[f] * pursuit->frequencies[f] / 2);
  }
  product(WAVES, 1, WAVES, pursuit->metric, departures, view->weights);
  return (double)n * dot(WAVES, departures, view->weights);
}

/* Puts in the frame's last column the centred derivative h of the weighted
 * waves at the last direction indexed, and returns the mean of its slope. */
static double wave_score(const set_view *view) {
  const set_pursuit *pursuit = view->pursuit;
  const ptrdiff_t n = pursuit->n;
  double turned[WAVES];
  double slope = 0;
  for (int f = 0, g = FREQUENCIES; f < FREQUENCIES; f++, g++) {
    const double a = pursuit->frequencies[f];
    turned[f] = a * view->weights[g];
    turned[g] = -a * view->weights[f];
    slope += a * (turned[g] * view->means[f] - turned[f] * view->means[g]);
  }
  double *score = view->frame + pursuit->size * n;
  const double offset = -dot(WAVES, turned, view->means);
  product(n, 1, WAVES, view->waves, turned, score);
  simd->multiply_d(n, 1, 1, view->ones, n, &offset, 1, 1, score, n, true);
  return slope;
}

/* FastICA's step, kept uphill and short. */
static void uphill_step(const set_view *view, const double *direction,
                        double value, double *step) {
  const int size = view->pursuit->size;
  const ptrdiff_t n = view->pursuit->n;
  const double slope = wave_score(view);
  cross_product(size, 1, n, view->frame, view->frame + size * n, step);
  scale_values(size, 1 / sqrt((double)n), step);
  const double along = dot(size, step, direction);
  add_multiple(size, -along, direction, step);
  const double curvature = fmax(along - slope, 2 * value / (double)n);
  const double length = normalise(size, step);
  scale_values(size, fmin(length / curvature, LONGEST_STEP), step);
}

static void scan_set(set_view *view, double *direction) {
  const set_pursuit *pursuit = view->pursuit;
  double best = -1;
  for (ptrdiff_t k = 0; k < pursuit->scan_count; k++) {
    const double *trial = pursuit->scan + k * pursuit->size;
    const double value = wave_index(view, trial);
    if (value > best) {
      best = value;
      memcpy(direction, trial, sizeof(double) * (size_t)pursuit->size);
    }
  }
}

static double climb(set_view *view, double *direction) {
  const int size = view->pursuit->size;
  const size_t bytes = sizeof(double) * (size_t)size;
  double step[LARGEST_SET];
  double trial[LARGEST_SET];
  double value = wave_index(view, direction);
  uphill_step(view, direction, value, step);
  for (int k = 0; k < CLIMB_STEPS; k++) {
    memcpy(trial, direction, bytes);
    add_multiple(size, 1, step, trial);
    normalise(size, trial);
    const double gain = wave_index(view, trial) - value;
    if (gain > 0) {
      value += gain;
      memcpy(direction, trial, bytes);
      uphill_step(view, direction, value, step);
    } else {
      scale_values(size, BACKTRACK, step);
    }
    if (fabs(gain) < GAIN_WORTH_A_STEP) {
      break;
    }
  }
  return value;
}

typedef struct {
  set_view *views;
  double *directions, *values;
} climb_job;

static void climb_task(void *data, ptrdiff_t set, int worker) {
  const climb_job *job = data;
  set_view *view = job->views + worker;
  double *direction = job->directions + set * view->pursuit->size;
  load_set(view, set);
  scan_set(view, direction);
  job->values[set] = climb(view, direction);
}

void climb_sets(workspace *ws, const set_pursuit *pursuit, double *directions,
                double *values) {
  climb_job job = {.views = open_views(ws, pursuit)};
  job.directions = directions;
  job.values = values;
  run_tasks(ws, climb_task, &job, pursuit->count, 2000.0 * (double)pursuit->n);
}

typedef struct {
  set_view *views;
  const double *directions;
  const float *x;
  float *frames; /* for each worker, a batch of frames with their scores */
  double *inner; /* and their inner products with every variable */
  double *additions;
} extend_job;

static void to_single(ptrdiff_t count, const double *from, float *to) {
  for (ptrdiff_t i = 0; i < count; i++) {
    to[i] = (float)from[i];
  }
}

/* The statistic is the squared correlation of the score with the variable, both
 * less their regressions on the set. */
static void best_additions(const set_pursuit *pursuit, const double *inner,
                           ptrdiff_t stride, double *additions) {
  const double n = (double)pursuit->n;
  double best[] = {0, 0};
  for (ptrdiff_t j = 0; j < pursuit->p; j++, inner += stride) {
    const double residual = n - dot(pursuit->size, inner, inner);
    const double statistic =
        inner[pursuit->size] * inner[pursuit->size] / residual;
    if (residual < LEAST_RESIDUAL * n || statistic <= best[1]) {
      continue;
    }
    const int place = statistic <= best[0];
    best[1] = best[0];
    additions[1] = additions[0];
    best[place] = statistic;
    additions[place] = (double)(j + 1);
  }
}

static void extend_task(void *data, ptrdiff_t batch, int worker) {
  const extend_job *job = data;
  set_view *view = job->views + worker;
  const set_pursuit *pursuit = view->pursuit;
  const ptrdiff_t n = pursuit->n;
  const ptrdiff_t width = pursuit->size + 1;
  const ptrdiff_t first = batch * BATCH;
  const ptrdiff_t count =
      pursuit->count - first < BATCH ? pursuit->count - first : BATCH;
  float *frames = job->frames + n * width * BATCH * worker;
  double *inner = job->inner + pursuit->p * width * BATCH * worker;
  for (ptrdiff_t k = 0; k < count; k++) {
    load_set(view, first + k);
    wave_index(view, job->directions + (first + k) * pursuit->size);
    wave_score(view);
    orthogonalise_column(view, pursuit->size);
    to_single(n * width, view->frame, frames + k * n * width);
  }
  const ptrdiff_t columns = count * width;
  memset(inner, 0, sizeof(double) * (size_t)(columns * pursuit->p));
  simd->add_cross_f(columns, pursuit->p, n, frames, n, job->x, n, inner,
                    columns);
  for (ptrdiff_t k = 0; k < count; k++) {
    best_additions(pursuit, inner + k * width, columns,
                   job->additions + 2 * (first + k));
  }
}

void extend_sets(workspace *ws, const set_pursuit *pursuit,
                 const double *directions, double *additions) {
  const ptrdiff_t cells = pursuit->n * pursuit->p;
  const ptrdiff_t columns = (ptrdiff_t)BATCH * (pursuit->size + 1);
  float *x = TAKE(ws, float, cells);
  to_single(cells, pursuit->x, x);
  extend_job job = {
      .views = open_views(ws, pursuit), .directions = directions, .x = x};
  job.frames = TAKE(ws, float, ws->threads *columns * pursuit->n);
  job.inner = TAKE(ws, double, ws->threads *columns * pursuit->p);
  job.additions = additions;
  run_tasks(ws, extend_task, &job, (pursuit->count + BATCH - 1) / BATCH,
            2.0 * (double)(columns * cells));
}
