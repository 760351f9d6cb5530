#include "score/atoms.h"

#include <math.h>

#include "core/linalg.h"
#include "core/nonnegative.h"
#include "score/matching.h"

/* The lasso's penalty for each shape, in standard errors, and the ridge's share
 * of an atom's noise. */
static const double lasso_penalty[] = {
    [EDGE] = 0.6, [STEP] = 1, [TAIL] = 1.4, [WAVE] = 1};
static const double RIDGE_SHARE = 0.15;

/* A weight's sign says which signs an atom may take: 0 is either. */
static void add_atom(atom_sum *list, atom_shape shape, double location,
                     double scale, float sign) {
  if (list->count < MAX_ATOMS) {
    list->atoms[list->count++] =
        (atom){(float)shape, (float)location, (float)(1 / scale), sign};
  }
}

/* The second most extreme value on one side, so that one stray row is no edge.
 */
static double edge_of(const float *x, ptrdiff_t n, float side) {
  float first = -INFINITY;
  float second = -INFINITY;
  for (ptrdiff_t i = 0; i < n; i++) {
    const float value = side * x[i];
    if (value > second) {
      second = value > first ? first : value;
      first = value > first ? value : first;
    }
  }
  return side * second;
}

enum { WALL_WIDTHS = 10 };

/* Exponential walls of every width that has enough rows within it. Their
 * positive sums also give the score of a gamma or lognormal law. */
static void add_edges(atom_sum *list, const sample *s, const float *x,
                      float side, double error_variance, double widest) {
  const double edge = edge_of(x, s->u.n, side);
  /* A wall a little wider than the error of the projection gives most
   * information. */
  const double finest = fmax(1.3 * sqrt(error_variance), 0.002);
  /* A smooth tail can end abruptly by chance, but not with many rows. */
  const int needed = (int)fmax(10, cbrt(s->size));
  double scale = 2;
  for (int rung = 0; rung < WALL_WIDTHS && scale > finest / M_SQRT2; rung++) {
    const double width = fmax(scale, finest);
    const float inner = (float)(side * edge - 2 * width);
    int near = 0;
    for (ptrdiff_t i = s->u.n - 1; i >= 0 && near < needed; i--) {
      near += side * x[i] > inner;
    }
    if (near == needed && width <= widest) {
      add_atom(list, EDGE, edge + side * width / 5, side * width, side);
    }
    scale /= 2.2;
  }
}

static double median_of(const sample *s, const float *x) {
  enum { BINS = 256 };
  const float reach = 2;
  float mass[BINS] = {0};
  for (ptrdiff_t i = 0; i < s->u.n; i++) {
    const float position = (x[i] + reach) * (BINS / (2 * reach));
    mass[position < 0       ? 0
         : position >= BINS ? BINS - 1
                            : (int)position] += s->weights[i];
  }
  float wanted = (float)s->u.n / 2;
  int bin = 0;
  for (; bin < BINS - 1 && mass[bin] < wanted; bin++) {
    wanted -= mass[bin];
  }
  return ((float)bin + wanted / mass[bin]) * (2 * reach / BINS) - reach;
}

/* Adds a sine and a cosine if the characteristic function has a tall peak at a
 * high frequency, as it does when the values lie on a lattice. */
static void add_lattice(atom_sum *list, const sample *s, const float *x) {

  const float spacing = 0.75F;
  float modulus[MODULI];
  simd->moduli(s->u.stride, x, s->weights, spacing, modulus);
  int peak = 0;
  for (int i = 2; i < MODULI - 1; i++) {
    const bool is_peak =
        modulus[i] > modulus[i - 1] && modulus[i] >= modulus[i + 1];
    /* Harmonics of an exact lattice tie with it, and the lowest is safest. */
    if (is_peak && (peak == 0 || modulus[i] > 1.3F * modulus[peak])) {
      peak = i;
    }
  }
  const double n = (double)s->u.n;
  if (peak == 0 || modulus[peak] / (n * n) < fmax(12 / s->size, 0.02)) {
    return;
  }

  const double below = log(modulus[peak - 1] / modulus[peak] + 1e-9);
  const double above = log(modulus[peak + 1] / modulus[peak] + 1e-9);
  const double frequency =
      spacing * (peak + 1 + (below - above) / (2 * (below + above)));
  add_atom(list, WAVE, 0, 1 / frequency, 0);
  add_atom(list, WAVE, M_PI_2 / frequency, 1 / frequency, 0);
}

static atom_sum dictionary(const sample *s, const float *x, int k) {
  atom_sum list = {.count = 0};
  double error_variance = 0;
  for (int j = 0; j < s->u.p; j++) {
    error_variance += s->error_variance[j] / s->u.p;
  }
  const double centre = k == 1 ? median_of(s, x) : 0;
  const double step_scales[] = {0.08, 0.25, 0.7, 2};
  for (int i = 0; i < 4; i++) {
    if (step_scales[i] >= 2 * sqrt(error_variance)) {
      add_atom(&list, STEP, centre, step_scales[i], 0);
    }
  }
  const double tail_scales[] = {0.5, 1.2, 2.2, 4};
  for (int i = 0; i < 4; i++) {
    add_atom(&list, TAIL, centre, tail_scales[i], 1);
  }
  add_edges(&list, s, x, 1, error_variance, INFINITY);
  /* An inner wall must stand clear of the centre, around a real hole. */
  add_edges(&list, s, x, -1, error_variance,
            k == 1 ? INFINITY : (edge_of(x, s->u.n, -1) - 0.15) / 2);
  add_lattice(&list, s, x);
  return list;
}

/* The moments of score matching, with the Gaussian's own terms swept out. */
typedef struct {
  double *gram, *slopes, *noise;
  int m;
} moments;

/* Functions 0 and 1 are x and, for an axis, the constant. */
static moments atom_moments(workspace *ws, const sample *s,
                            const atom_sum *list, const float *x,
                            const float *inverse, int k) {
  const int free = k == 1 ? 2 : 1;
  const int m = free + list->count;
  const rows values = new_rows(ws, s->u.n, m);
  const rows slopes = new_rows(ws, s->u.n, m);
  const ptrdiff_t n = s->u.n;
  for (ptrdiff_t i = 0; i < n; i++) {
    values.x[i] = x[i];
    slopes.x[i] = (float)k;
    column_of(&values, 1)[i] = k == 1;
  }
  for (int a = 0; a < list->count; a++) {
    atom unit = list->atoms[a];
    unit.weight = 1;
    simd->add_atom(n, &unit, x, inverse, (float)(k - 1),
                   column_of(&values, free + a), column_of(&slopes, free + a));
  }
  double *gram = weighted_products(ws, s, &values, &values);
  /* Noise goes by squared weights, so a densely sampled edge may be sharp. */
  for (int a = free; a < m; a++) {
    simd->times_f(n, s->weights, column_of(&slopes, a), column_of(&slopes, a));
  }
  double *slope_gram = mean_products(ws, &slopes, &slopes);
  double *means = TAKE(ws, double, m);
  for (ptrdiff_t a = 0; a < m; a++) {
    means[a] = slope_gram[a * m] / k;
  }
  sweep_out(ws, m, free, gram, means);
  const int count = list->count;
  const ptrdiff_t cells = (ptrdiff_t)count * count;
  const moments result = {TAKE(ws, double, cells), means + free,
                          TAKE(ws, double, cells), count};
  for (ptrdiff_t b = 0; b < count; b++) {
    for (ptrdiff_t a = 0; a < count; a++) {
      const ptrdiff_t at = free + a + (free + b) * m;
      const double raw_a = slope_gram[(free + a) * m] / k;
      const double raw_b = slope_gram[(free + b) * m] / k;
      result.gram[a + b * count] = gram[at];
      /* The covariance of f' - f h, as it would be for a Gaussian h. */
      result.noise[a + b * count] =
          slope_gram[at] / (double)n +
          (means[free + a] * means[free + b] - raw_a * raw_b + gram[at]) /
              s->size;
    }
  }

  return result;
}

static double ridge(double noise) {
  return RIDGE_SHARE * fmax(noise, 0) + 1e-6;
}

/* A lasso, plus a little ridge that
 * spreads weight over atoms that are alike. */
static void choose_weights(workspace *ws, const moments *mo, atom_sum *list) {
  int source[2 * MAX_ATOMS];
  double sign[2 * MAX_ATOMS];
  double gains[2 * MAX_ATOMS];
  double w[2 * MAX_ATOMS];
  int m = 0;
  for (int a = 0; a < mo->m; a++) {
    for (int side = -1; side <= 1; side += 2) {
      if (list->atoms[a].weight * (float)side >= 0) {
        source[m] = a;
        sign[m++] = side;
      }
    }
    list->atoms[a].weight = 0;
  }
  double *gram = TAKE(ws, double, (ptrdiff_t)m *m);
  for (ptrdiff_t b = 0; b < m; b++) {
    const double *column = mo->gram + (ptrdiff_t)source[b] * mo->m;
    const double noise = fmax(mo->noise[(ptrdiff_t)source[b] * (mo->m + 1)], 0);
    for (int a = 0; a < m; a++) {
      gram[a + b * m] = sign[a] * sign[b] * column[source[a]];
    }
    gram[b + b * m] += ridge(noise);
    gains[b] = sign[b] * mo->slopes[source[b]] -
               lasso_penalty[(int)list->atoms[source[b]].shape] * sqrt(noise);
  }
  nonnegative_weights(ws, m, gram, gains, w);
  for (int a = 0; a < m; a++) {
    list->atoms[source[a]].weight += (float)(sign[a] * w[a]);
  }
}

/* Drops unused atoms. The optimism is trace(gram^-1 noise) over the rest. */
static void keep_used(workspace *ws, const moments *mo, atom_sum *list) {
  int used[MAX_ATOMS];
  int m = 0;
  for (int a = 0; a < mo->m; a++) {
    if (list->atoms[a].weight != 0) {
      list->information += list->atoms[a].weight * mo->slopes[a];
      list->atoms[m] = list->atoms[a];
      used[m++] = a;
    }
  }
  list->count = m;
  double *gram = TAKE(ws, double, (ptrdiff_t)m *m);
  double *noise = TAKE(ws, double, (ptrdiff_t)m *m);
  for (ptrdiff_t b = 0; b < m; b++) {
    for (int a = 0; a < m; a++) {
      gram[a + b * m] = mo->gram[used[a] + used[b] * mo->m];
      noise[a + b * m] = mo->noise[used[a] + used[b] * mo->m];
    }
    gram[b + b * m] += ridge(noise[b + b * m]);
  }
  solve(ws, m, m, gram, noise);
  for (ptrdiff_t a = 0; a < m; a++) {
    list->optimism += noise[a + a * m];
  }
}

atom_sum fit_atoms(workspace *ws, const sample *s, const float *x,
                   const float *inverse, int k) {
  const workspace_mark mark = ws->top;
  atom_sum list = dictionary(s, x, k);
  const moments mo = atom_moments(ws, s, &list, x, inverse, k);
  choose_weights(ws, &mo, &list);
  keep_used(ws, &mo, &list);
  workspace_release(ws, mark);
  return list;
}
