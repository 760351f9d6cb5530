#include "methods/test_functions.h"

#include <math.h>
#include <string.h>

#include "core/linalg.h"
#include "core/threads.h"
#include "simd/kernels.h"

/* A chunk's scores stay in the first cache; a slab's sums stay accurate. */
enum { CHUNK_ROWS = 60, SLAB_ROWS = 18 * CHUNK_ROWS };

static const double PARAMETER_RANGE[TEST_FAMILIES][2] = {
    {0.5, 5}, {0.05, 5}, {0.05, 4}, {0.05, 4}};

static ptrdiff_t scratch_size(ptrdiff_t p) {
  return TEST_BLOCK * (2 * p + CHUNK_ROWS);
}

static void copy_rows(const method_input *in, test_pool *pool) {
  for (ptrdiff_t i = 0; i < in->n; i++) {
    for (ptrdiff_t j = 0; j < in->p; j++) {
      const float value = (float)in->y[i + j * in->n];
      pool->rows[j + i * in->p] = value;
      pool->squares[i] += value * value;
    }
  }
}

test_pool open_pool(workspace *ws, const method_input *in, double least) {
  const int size = in->functions;
  const ptrdiff_t p = in->p;
  const int count = TEST_FAMILIES * size;
  test_pool pool = {.n = in->n, .p = in->p, .size = size, .count = count};
  pool.rows = TAKE(ws, float, in->n *p);
  pool.squares = TAKE(ws, float, in->n);
  pool.scratch = TAKE(ws, float, ws->threads *scratch_size(p));
  pool.parameter = TAKE(ws, double, count);
  pool.offset = TAKE(ws, double, count);
  pool.trend = TAKE(ws, double, count);
  pool.directions = TAKE(ws, double, count *p);
  pool.moments = TAKE(ws, double, count *p);
  pool.values = TAKE(ws, double, count);
  pool.slopes = TAKE(ws, double, count);
  pool.energy = TAKE(ws, double, count);
  copy_rows(in, &pool);
  for (int l = 0; l < count; l++) {
    const double *range = PARAMETER_RANGE[l / size];
    const double low = fmax(range[0], least);
    pool.parameter[l] = low + (range[1] - low) * (l % size) / (size - 1);
  }
  return pool;
}

typedef struct {
  test_pool *pool;
  ptrdiff_t blocks_in_family;
  bool energy;
} measure_job;

static test_block load_block(const test_pool *pool, ptrdiff_t first, int width,
                             float *directions) {
  test_block block = {.family = (test_family)(first / pool->size),
                      .width = (int)padded(width)};
  for (ptrdiff_t lane = 0; lane < block.width; lane++) {
    /* Spare lanes repeat the first function, and their sums are dropped. */
    const ptrdiff_t l = first + (lane < width ? lane : 0);
    block.parameter[lane] = (float)pool->parameter[l];
    block.offset[lane] = (float)pool->offset[l];
    block.trend[lane] = (float)pool->trend[l];
    for (ptrdiff_t j = 0; j < pool->p; j++) {
      directions[lane + j * TEST_BLOCK] =
          (float)pool->directions[j + l * pool->p];
    }
  }
  return block;
}

static void add_slab(test_pool *pool, ptrdiff_t first, int width,
                     const test_block *block, const float *moments) {
  const double share = 1 / (double)pool->n;
  for (ptrdiff_t lane = 0; lane < width; lane++) {
    const ptrdiff_t l = first + lane;
    pool->values[l] += share * block->values[lane];
    pool->slopes[l] += share * block->slopes[lane];
    pool->energy[l] += share * block->energy[lane];
    for (ptrdiff_t j = 0; j < pool->p; j++) {
      pool->moments[j + l * pool->p] += share * moments[lane + j * TEST_BLOCK];
    }
  }
}

static void measure_block(void *data, ptrdiff_t task, int worker) {
  const measure_job *job = data;
  test_pool *pool = job->pool;
  const ptrdiff_t p = pool->p;
  const int skipped = (int)(task % job->blocks_in_family) * TEST_BLOCK;
  const ptrdiff_t first = task / job->blocks_in_family * pool->size + skipped;
  const int width = (int)fmin(TEST_BLOCK, pool->size - skipped);
  float *directions = pool->scratch + worker * scratch_size(p);
  float *moments = directions + TEST_BLOCK * p;
  float *scores = moments + TEST_BLOCK * p;
  const test_block fresh = load_block(pool, first, width, directions);
  for (ptrdiff_t slab = 0; slab < pool->n; slab += SLAB_ROWS) {
    const ptrdiff_t end =
        slab + SLAB_ROWS < pool->n ? slab + SLAB_ROWS : pool->n;
    test_block block = fresh;
    for (ptrdiff_t i = slab; i < end; i += CHUNK_ROWS) {
      const ptrdiff_t rows = end - i < CHUNK_ROWS ? end - i : CHUNK_ROWS;
      const float *y = pool->rows + i * p;
      simd->multiply_f(block.width, rows, p, directions, TEST_BLOCK, y, 1, p,
                       scores, TEST_BLOCK, false);
      simd->apply_tests(&block, rows, job->energy ? pool->squares + i : NULL,
                        scores);
      simd->multiply_f(block.width, p, rows, scores, TEST_BLOCK, y, p, 1,
                       moments, TEST_BLOCK, i > slab);
    }
    add_slab(pool, first, width, &block, moments);
  }
}

void measure_pool(const workspace *ws, test_pool *pool, bool energy) {
  const size_t bytes = sizeof(double) * (size_t)pool->count;
  memset(pool->moments, 0, bytes * (size_t)pool->p);
  memset(pool->values, 0, bytes);
  memset(pool->slopes, 0, bytes);
  memset(pool->energy, 0, bytes);
  measure_job job = {pool, (pool->size + TEST_BLOCK - 1) / TEST_BLOCK, energy};
  run_tasks(ws, measure_block, &job, TEST_FAMILIES * job.blocks_in_family,
            (double)pool->n * TEST_BLOCK * (4.0 * pool->p + 40));
  poll_interrupt();
}

void advance_pool(test_pool *pool, double *lengths) {
  const ptrdiff_t p = pool->p;
  for (ptrdiff_t l = 0; l < pool->count; l++) {
    double *direction = pool->directions + l * p;
    scale_values(p, -pool->slopes[l], direction);
    add_multiple(p, 1, pool->moments + l * p, direction);
    const double length = normalise(p, direction);
    if (lengths) {
      lengths[l] = length;
    }
  }
}

void stein_matrices(const workspace *ws, test_pool *pool, int steps,
                    double *gradients) {
  const ptrdiff_t p = pool->p;
  measure_pool(ws, pool, false);
  for (int step = 0; step < steps; step++) {
    advance_pool(pool, NULL);
    measure_pool(ws, pool, false);
  }
  for (ptrdiff_t l = 0; l < pool->count; l++) {
    pool->offset[l] = pool->values[l];
    pool->trend[l] = dot(p, pool->directions + l * p, pool->moments + l * p);
  }
  measure_pool(ws, pool, true);
  for (ptrdiff_t l = 0; l < pool->count; l++) {
    const double scale = pool->energy[l] > 0 ? 1 / sqrt(pool->energy[l]) : 0;
    scale_values(p, scale, pool->moments + l * p);
    for (ptrdiff_t j = l * p; j < (l + 1) * p; j++) {
      gradients[j] = scale * pool->slopes[l] * pool->directions[j];
    }
  }
}
