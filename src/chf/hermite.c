/* A low-rank Gauss transform for d > 3. By Mehler's formula K(a - b) is the sum
 * over k of f_k(a) f_k(b) on each axis, where, with r = DECAY,
 *   f_k(a) = (1 - r^2)^(1/4) r^(k/2) He_k(c a) exp(-(1 - r) a^2 / 2) / sqrt(k!)
 * and c^2 = (1 - r^2) / r. This r makes them K's eigenfunctions under the
 * standard Gaussian. Products of total degree up to a limit are kept, so the
 * approximate kernel is still unchanged by rotations. */
#include <math.h>
#include <string.h>

#include "chf/routes.h"
#include "core/threads.h"
#include "simd/kernels.h"

enum { BLOCK_ROWS = 32, LEAST_DEGREE = 3, MAX_PARTS = 8 };
static const double DECAY = 0.3819660112501051;
/* Every f_k is zero to rounding beyond this. */
static const double FAR = 25;

static double count_terms(int d, int degree) {
  double terms = 1;
  for (int k = 1; k <= degree; k++) {
    terms = terms * (d + k) / k;
  }
  return terms;
}

static int largest_degree(int d) {
  const double most_terms = d <= 6 ? 5100 : 20000;
  int degree = LEAST_DEGREE;
  while (count_terms(d, degree + 1) <= most_terms) {
    degree++;
  }
  return degree;
}

double hermite_rank(int d) { return count_terms(d, largest_degree(d)); }

/* Term t is term parent[t] times the polynomial numbered factor[t]. Terms come
 * in order of degree, and the first `inner` are below the limit. */
typedef struct {
  int d, degree;
  ptrdiff_t count, inner;
  ptrdiff_t *parent, *factor;
  int *powers;       /* d by count */
  ptrdiff_t *raised; /* d by inner: the term with that axis's power one up */
} term_table;

/* Each term is made once, by raising its last axis in the term `lower`. Raising
 * an earlier axis commutes with that, and so leads to a term already made. */
static term_table list_terms(workspace *ws, int d) {
  term_table terms = {.d = d, .degree = largest_degree(d), .count = 1};
  const ptrdiff_t rank = (ptrdiff_t)hermite_rank(d);
  terms.inner = (ptrdiff_t)count_terms(d, terms.degree - 1);
  terms.parent = TAKE(ws, ptrdiff_t, rank);
  terms.factor = TAKE(ws, ptrdiff_t, rank);
  terms.powers = TAKE(ws, int, rank *d);
  terms.raised = TAKE(ws, ptrdiff_t, terms.inner * d);
  ptrdiff_t *lower = TAKE(ws, ptrdiff_t, rank);
  for (ptrdiff_t t = 0; t < terms.inner; t++) {
    const ptrdiff_t last = terms.factor[t] / (terms.degree + 1);
    for (ptrdiff_t axis = 0; axis < last; axis++) {
      const ptrdiff_t sibling = terms.raised[axis + lower[t] * d];
      terms.raised[axis + t * d] = terms.raised[last + sibling * d];
    }
    for (ptrdiff_t axis = last; axis < d; axis++) {
      const ptrdiff_t made = terms.count++;
      int *powers = terms.powers + made * d;
      memcpy(powers, terms.powers + t * d, sizeof(int) * (size_t)d);
      powers[axis]++;
      lower[made] = t;
      terms.raised[axis + t * d] = made;
      terms.parent[made] = axis == last ? terms.parent[t] : t;
      terms.factor[made] = powers[axis] + axis * (terms.degree + 1);
    }
  }
  return terms;
}

typedef struct {
  const point_cloud *cloud;
  term_table terms;
  ptrdiff_t scratch_size, first_block;
  double *scratch, *moments, *weights, *out;
} hermite_job;

/* The terms at a block of rows (rows by terms), in the worker's scratch. */
static const double *evaluate_terms(const hermite_job *job, row_range block,
                                    int worker) {
  const term_table *terms = &job->terms;
  const ptrdiff_t rows = block.end - block.first;
  const double root = sqrt(1 - DECAY * DECAY);
  double *values = job->scratch + worker * job->scratch_size;
  double *factors = values + rows * terms->count;
  memset(values, 0, sizeof(double) * (size_t)rows);
  for (ptrdiff_t axis = 0; axis < terms->d; axis++) {
    const double *x = job->cloud->points + block.first + axis * job->cloud->n;
    double *f = factors + axis * (terms->degree + 1) * rows;
    for (ptrdiff_t i = 0; i < rows; i++) {
      const double a = fabs(x[i]) < FAR ? x[i] : FAR;
      values[i] += 0.5 * (log(root) - (1 - DECAY) * a * a);
      f[i] = 1;
      f[i + rows] = root * a;
    }
    for (ptrdiff_t k = 2; k <= terms->degree; k++) {
      const double scale = 1 / sqrt((double)k);
      const double back = DECAY * sqrt((double)k - 1);
      for (ptrdiff_t i = 0; i < rows; i++) {
        f[i + k * rows] = scale * (f[i + rows] * f[i + (k - 1) * rows] -
                                   back * f[i + (k - 2) * rows]);
      }
    }
  }
  simd->exp_d(rows, values, values);
  for (ptrdiff_t t = 1; t < terms->count; t++) {
    simd->times_d(rows, values + terms->parent[t] * rows,
                  factors + terms->factor[t] * rows, values + t * rows);
  }
  return values;
}

enum { BLOCKS_A_PART = 64 };

static void add_moments(void *data, ptrdiff_t part, int worker) {
  const hermite_job *job = data;
  const point_cloud *cloud = job->cloud;
  const int fields = cloud->fields;
  const ptrdiff_t blocks = count_blocks(BLOCK_ROWS, cloud->n);
  const ptrdiff_t first = job->first_block + part * BLOCKS_A_PART;
  for (ptrdiff_t b = first; b < first + BLOCKS_A_PART && b < blocks; b++) {
    const row_range block = nth_block(b, BLOCK_ROWS, cloud->n);
    const ptrdiff_t rows = block.end - block.first;
    simd->add_cross_d(
        job->terms.count, fields, rows, evaluate_terms(job, block, worker),
        rows, cloud->charges + block.first, cloud->n,
        job->moments + part * job->terms.count * fields, job->terms.count);
  }
}

/* The terms' weights in the value and in each slope, by the rule
 * f_k' = sqrt(k (1 - r^2)) f_(k - 1) - (1 - r) a f_k, less its second part. */
static void weigh_terms(const hermite_job *job) {
  const term_table *terms = &job->terms;
  const int d = terms->d;
  const ptrdiff_t rank = terms->count;
  const int fields = job->cloud->fields;
  for (ptrdiff_t i = 0; i < rank * fields * MAX_PARTS; i++) {
    job->weights[i % rank + i / rank % fields * rank * (d + 1)] +=
        job->moments[i];
  }
  for (ptrdiff_t f = 0; f < fields; f++) {
    double *weights = job->weights + f * rank * (d + 1);
    for (ptrdiff_t t = 0; t < terms->inner; t++) {
      for (ptrdiff_t axis = 0, at = t * d; axis < d; axis++, at++) {
        const double factor = (terms->powers[at] + 1) * (1 - DECAY * DECAY);
        weights[t + (axis + 1) * rank] =
            sqrt(factor) * weights[terms->raised[at]];
      }
    }
  }
}

static void read_block(void *data, ptrdiff_t task, int worker) {
  const hermite_job *job = data;
  const point_cloud *cloud = job->cloud;
  const ptrdiff_t n = cloud->n;
  const ptrdiff_t width = cloud->d + 1;
  const row_range block = nth_block(task, BLOCK_ROWS, n);
  const ptrdiff_t rows = block.end - block.first;
  simd->multiply_d(rows, width * cloud->fields, job->terms.count,
                   evaluate_terms(job, block, worker), rows, job->weights, 1,
                   job->terms.count, job->out + block.first, n, false);
  finish_gradients(cloud, block, 1 - DECAY, job->out);
}

void transform_by_hermite(workspace *ws, const point_cloud *cloud,
                          double *out) {
  const ptrdiff_t d = cloud->d;
  hermite_job job = {.cloud = cloud, .terms = list_terms(ws, cloud->d)};
  job.out = out;
  const ptrdiff_t moments = job.terms.count * cloud->fields;
  job.scratch_size =
      BLOCK_ROWS * (job.terms.count + d * (job.terms.degree + 1));
  job.scratch = TAKE(ws, double, job.scratch_size * ws->threads);
  job.moments = TAKE(ws, double, moments *MAX_PARTS);
  job.weights = TAKE(ws, double, moments *(d + 1));
  const ptrdiff_t blocks = count_blocks(BLOCK_ROWS, cloud->n);
  const double flops = 4.0 * BLOCK_ROWS * (double)moments;
  for (; job.first_block < blocks;
       job.first_block += (ptrdiff_t)MAX_PARTS * BLOCKS_A_PART) {
    run_tasks(ws, add_moments, &job, MAX_PARTS, flops * BLOCKS_A_PART);
    poll_interrupt();
  }
  weigh_terms(&job);
  run_tasks(ws, read_block, &job, blocks, flops * (double)d);
}
