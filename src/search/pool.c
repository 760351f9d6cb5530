#include "search/pool.h"

#include <math.h>
#include <string.h>

#include "core/linalg.h"
#include "core/quasi.h"
#include "core/threads.h"
#include "simd/kernels.h"

enum { BLOCK_ROWS = 48, GROUPS = 2, KINDS = 4 };

/* A lane first follows its kind's fixed contrast, as near a random start the
 * observed departure is mostly noise. */
enum { STEPS = 24, FIXED_STEPS = 6 };
static const struct {
  float frequency, even, odd;
} kinds[KINDS] = {{0.9F, 1, 0},  /* heavy tails */
                  {1.4F, 0, 1},  /* skewness */
                  {1.9F, -1, 0}, /* light tails and clusters */
                  {2.1F, -1, 0}};
static const float FIRST_STRIDE = 0.4F;
static const float MOMENTUM = 0.5F;

/* POOL_LANES frequency vectors, each a row of `positions`. */
typedef struct {
  float *positions, *velocities, *gradients;
  float radii[POOL_LANES], merits[POOL_LANES];
  wave_lanes lanes;
} group;

typedef struct {
  const rows *z;
  group *groups;
} pool;

static group *new_groups(workspace *ws, ptrdiff_t count, int p) {
  group *groups = TAKE(ws, group, count);
  const ptrdiff_t size = (ptrdiff_t)POOL_LANES * p;
  for (ptrdiff_t i = 0; i < count; i++) {
    groups[i].positions = TAKE(ws, float, size);
    groups[i].velocities = TAKE(ws, float, size);
    groups[i].gradients = TAKE(ws, float, size);
  }
  return groups;
}

static void sum_waves(const rows *z, group *g, bool with_gradient) {
  float phase[POOL_LANES * BLOCK_ROWS] __attribute__((aligned(64)));
  memset(g->lanes.cosines, 0, sizeof g->lanes.cosines);
  memset(g->lanes.sines, 0, sizeof g->lanes.sines);
  for (ptrdiff_t i = 0; i < z->n; i += BLOCK_ROWS) {
    const ptrdiff_t count = z->n - i < BLOCK_ROWS ? z->n - i : BLOCK_ROWS;
    simd->multiply_f(POOL_LANES, count, z->p, g->positions, POOL_LANES,
                     z->x + i, z->stride, 1, phase, POOL_LANES, false);
    simd->waves(count, phase, &g->lanes);
    if (with_gradient) {
      simd->multiply_f(POOL_LANES, z->p, count, phase, POOL_LANES, z->x + i, 1,
                       z->stride, g->gradients, POOL_LANES, i > 0);
    }
  }
}

/* Weighs the real and imaginary departures by their precision for a white
 * Gaussian sample, which makes the merit a chi-squared statistic. */
static void weigh_departures(group *g, float n) {
  for (int lane = 0; lane < POOL_LANES; lane++) {
    const float square = g->radii[lane] * g->radii[lane];
    const float gaussian = expf(-square / 2);
    const float decay = gaussian * gaussian;
    const float real = g->lanes.cosines[lane] / n - gaussian;
    const float imaginary = g->lanes.sines[lane] / n;
    g->lanes.even[lane] =
        real / ((1 + decay * decay) / 2 - decay * (1 + square * square / 2));
    g->lanes.odd[lane] = imaginary / ((1 - decay * decay) / 2 - decay * square);
    g->merits[lane] =
        n * (real * g->lanes.even[lane] + imaginary * g->lanes.odd[lane]);
  }
}

static void climb_group(void *job, ptrdiff_t task, int worker) {
  (void)worker;
  const pool *all = job;
  group *g = all->groups + task;
  for (int step = 0; step < STEPS; step++) {
    sum_waves(all->z, g, true);
    if (step >= FIXED_STEPS) {
      weigh_departures(g, (float)all->z->n);
    }
    const float stride = FIRST_STRIDE * powf(1 - (float)step / STEPS, 0.7F);
    simd->climb(all->z->p, g->positions, g->velocities, g->gradients, g->radii,
                stride, MOMENTUM);
  }
  sum_waves(all->z, g, false);
  weigh_departures(g, (float)all->z->n);
}

static void place(group *g, int lane, int p, const double *direction,
                  float radius) {
  g->radii[lane] = radius;
  for (ptrdiff_t j = 0; j < p; j++) {
    g->positions[lane + j * POOL_LANES] = (float)direction[j] * radius;
  }
}

static void direction_in(const group *g, int lane, int p, double *direction) {
  for (ptrdiff_t j = 0; j < p; j++) {
    direction[j] = g->positions[lane + j * POOL_LANES];
  }
  normalise(p, direction);
}

void climb_pool(workspace *ws, const rows *z, int batch, candidates *found) {

  const workspace_mark mark = ws->top;
  const int p = z->p;
  const int size = GROUPS * POOL_LANES;
  pool all = {z, new_groups(ws, GROUPS, p)};
  double *starts = TAKE(ws, double, (ptrdiff_t)size *p);
  quasi_directions(p, (ptrdiff_t)batch * size, size, starts);
  for (int i = 0; i < size; i++) {
    group *g = all.groups + i / POOL_LANES;
    const int lane = i % POOL_LANES;
    const int kind = i % KINDS;
    double *start = starts + (ptrdiff_t)i * p;
    /* Rows come sorted by length, and long ones point at tails. */
    const ptrdiff_t row = z->n - 1 - (batch * size + i) / KINDS;
    const bool from_row = kind == 0 && row >= 0;
    for (int j = 0; from_row && j < p; j++) {
      start[j] = column_of(z, j)[row] + 1e-3 * start[j];
    }
    normalise(p, start);
    place(g, lane, p, start, kinds[kind].frequency);
    g->lanes.even[lane] = kinds[kind].even;
    g->lanes.odd[lane] = kinds[kind].odd;
  }
  run_tasks(ws, climb_group, &all, GROUPS,
            (double)z->n * STEPS * POOL_LANES * (4 * p + 40));
  for (int i = 0; i < size; i++) {
    const group *g = all.groups + i / POOL_LANES;
    direction_in(g, i % POOL_LANES, p, starts);
    offer(found, starts, g->merits[i % POOL_LANES]);
  }
  workspace_release(ws, mark);
}

/* A peak of the characteristic function is about 1 wide. */
static const double GRID_SPACING = 1.6;
static const double LOWEST_SCANNED = 3;
static const double HIGHEST_SCANNED = 40;
enum { SCANNED_ROWS = 400, SCANNED_POINTS = 8192, PEAK_STEPS = 6 };

static void scan_group(void *job, ptrdiff_t task, int worker) {
  (void)worker;
  const pool *all = job;
  sum_waves(all->z, all->groups + task, false);
}

typedef struct {
  group *groups;
  double *point;
  ptrdiff_t count, capacity;
  int p;
} grid;

/* Lists the grid's points in a half ball, one coordinate at a time. */
static void fill_grid(grid *g, int axis, double square, double limit) {
  if (axis == g->p) {
    if (square > LOWEST_SCANNED * LOWEST_SCANNED && g->count < g->capacity) {
      place(g->groups + g->count / POOL_LANES, (int)(g->count % POOL_LANES),
            g->p, g->point, 1);
      g->count++;
    }
    return;
  }
  const int reach = (int)(sqrt(fmax(limit - square, 0)) / GRID_SPACING);
  for (int i = square > 0 ? -reach : 0; i <= reach; i++) {
    g->point[axis] = i * GRID_SPACING;
    fill_grid(g, axis + 1, square + g->point[axis] * g->point[axis], limit);
  }
}

static float squared_modulus(const group *g, int lane) {
  return g->lanes.cosines[lane] * g->lanes.cosines[lane] +
         g->lanes.sines[lane] * g->lanes.sines[lane];
}

/* Newton steps on the log modulus, whose curvature at a peak is -I. */
static void ascend_peaks(const rows *z, group *g) {
  for (int step = 0; step < PEAK_STEPS; step++) {
    for (int lane = 0; lane < POOL_LANES; lane++) {
      const float modulus = squared_modulus(g, lane) + 1;
      g->lanes.even[lane] = g->lanes.cosines[lane] / modulus;
      g->lanes.odd[lane] = g->lanes.sines[lane] / modulus;
    }
    sum_waves(z, g, true);
    /* The weights suit the old phase, so every other pass only updates them. */
    for (int i = 0; step % 2 && i < POOL_LANES * z->p; i++) {
      g->positions[i] += fmaxf(-1, fminf(g->gradients[i], 1));
    }
  }
}

static double unit_half_ball(int p) {
  return exp(p / 2.0 * log(M_PI) - lgamma(p / 2.0 + 1)) / 2;
}

static double scan_reach(int p, double effort) {
  const double points = SCANNED_POINTS * effort;
  return fmin(GRID_SPACING * pow(points / unit_half_ball(p), 1.0 / p),
              HIGHEST_SCANNED);
}

bool scans_frequencies(int p, double effort) {
  return p >= 2 && p <= 20 && scan_reach(p, effort) >= 2.5 * LOWEST_SCANNED;
}

/* Over n, a squared modulus of noise is exponential with mean 1, so the largest
 * on the grid is near 10. */
bool is_lattice_peak(const rows *z, double merit) {
  return merit > 16 * fmin((double)z->n, SCANNED_ROWS);
}

void scan_frequencies(workspace *ws, const rows *z, double effort,
                      candidates *found) {
  const int p = z->p;
  if (!scans_frequencies(p, effort)) {
    return;
  }
  const double reach = scan_reach(p, effort);
  const workspace_mark mark = ws->top;
  const rows few = thinned_rows(ws, z, SCANNED_ROWS);
  const ptrdiff_t room =
      1 + (ptrdiff_t)(1.1 * unit_half_ball(p) * pow(reach / GRID_SPACING, p)) /
              POOL_LANES;
  grid g = {new_groups(ws, room, p), TAKE(ws, double, p), 0, room * POOL_LANES,
            p};
  fill_grid(&g, 0, 0, reach * reach);
  pool all = {&few, g.groups};
  run_tasks(ws, scan_group, &all, (g.count + POOL_LANES - 1) / POOL_LANES,
            POOL_LANES * (double)few.n * (2 * p + 40));
  /* Each lane keeps the best of the points that passed through it. */
  group *best = g.groups;
  for (ptrdiff_t i = POOL_LANES; i < g.count; i++) {
    const group *other = g.groups + i / POOL_LANES;
    const int lane = (int)(i % POOL_LANES);
    if (squared_modulus(other, lane) > squared_modulus(best, lane)) {
      best->lanes.cosines[lane] = other->lanes.cosines[lane];
      best->lanes.sines[lane] = other->lanes.sines[lane];
      for (int at = lane; at < p * POOL_LANES; at += POOL_LANES) {
        best->positions[at] = other->positions[at];
      }
    }
  }
  ascend_peaks(&few, best);
  for (int lane = 0; lane < POOL_LANES; lane++) {
    direction_in(best, lane, p, g.point);
    offer(found, g.point, squared_modulus(best, lane));
  }
  workspace_release(ws, mark);
}
