#include "search/shapes.h"

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
  double (*density)(double x, const double *parameter);
  double parameter[3];
} shape;

static double student(double x, const double *df) {
  return pow(1 + x * x / df[0], -(df[0] + 1) / 2);
}

static double power_exponential(double x, const double *power) {
  return exp(-pow(fabs(x), power[0]));
}

/* A gamma law whose edge is softened, as a rough direction would leave it. */
static double soft_gamma(double x, const double *order) {
  const double shifted = order[0] + sqrt(order[0]) * x;
  const double positive = (shifted + sqrt(shifted * shifted + 0.1)) / 2;
  return exp(order[0] * log(positive / order[0]) + order[0] - positive) /
         sqrt(shifted * shifted + 0.1);
}

static double two_clusters(double x, const double *share_gap_spread) {
  const double share = share_gap_spread[0];
  const double spread = share_gap_spread[2];
  const double far = (x - share_gap_spread[1]) / spread;
  return (1 - share) * exp(-x * x / 2) + share * exp(-far * far / 2) / spread;
}

static void standardise(const shape *law, double *mean, double *sd,
                        double *mass) {
  const int half = 120;
  const double spacing = 0.04;
  double moment[3] = {0};
  for (int i = -half; i <= half; i++) {
    const double x = sinh(i * spacing);
    const double weight =
        law->density(x, law->parameter) * sqrt(1 + x * x) * spacing;
    moment[0] += weight;
    moment[1] += weight * x;
    moment[2] += weight * x * x;
  }
  *mass = moment[0];
  *mean = moment[1] / *mass;
  *sd = sqrt(moment[2] / *mass - *mean * *mean);
}

/* Fills one column, and a second with the mirror image if asked. */
static float *tabulate(shape law, bool mirrored, float *to) {
  /* A little Gaussian keeps one stray row from vetoing a short-tailed shape. */
  const double stray = 0.01;
  double mean = 0;
  double sd = 0;
  double mass = 0;
  standardise(&law, &mean, &sd, &mass);
  for (int node = 0; node < NODES; node++) {
    const double u = node_position(node);
    const double ratio = law.density(mean + sd * u, law.parameter) * sd / mass *
                         sqrt(2 * M_PI) * exp(u * u / 2);
    to[node] = (float)log((1 - stray) * ratio + stray);
    if (mirrored) {
      to[2 * NODES - 1 - node] = to[node];
    }
  }
  return to + (ptrdiff_t)NODES * (mirrored ? 2 : 1);
}

#define EACH(name, ...)                                                        \
  for (const double *name = (const double[]){__VA_ARGS__, 0}; *name > 0; name++)

static void build(float *to) {
  EACH(df, 2.3, 2.7, 3.3, 4, 5, 6.5, 9, 13, 20, 35, 70) {
    to = tabulate((shape){student, {*df}}, false, to);
  }
  EACH(power, 0.6, 0.8, 1, 1.2, 1.4, 1.6, 1.8, 2.2, 2.5, 2.9, 3.5, 4.5, 6, 9,
       14) {
    to = tabulate((shape){power_exponential, {*power}}, false, to);
  }
  EACH(order, 0.7, 1.2, 2, 3, 4.5, 7, 11, 18, 35, 80, 250) {
    to = tabulate((shape){soft_gamma, {*order}}, true, to);
  }
  EACH(gap, 1.6, 2, 2.4, 2.8, 3.3, 4, 5, 7) {
    to = tabulate((shape){two_clusters, {0.5, *gap, 1}}, false, to);
  }
  EACH(share, 0.35, 0.2, 0.08, 0.02) {
    EACH(gap, 2, 2.6, 3.3, 4.2, 5.5, 8) {
      to = tabulate((shape){two_clusters, {*share, *gap, 1}}, true, to);
    }
  }
  EACH(share, 0.65, 0.3, 0.08) {
    EACH(gap, 1, 2, 3.3, 5) {
      to = tabulate((shape){two_clusters, {*share, *gap, 2}}, true, to);
    }
  }
}

void differentiate(const float *values, float *slope) {
  for (int node = 1; node < NODES - 1; node++) {
    slope[node] = (values[node + 1] - values[node - 1]) * NODES_PER_UNIT / 2;
  }
  slope[0] = slope[1];
  slope[NODES - 1] = slope[NODES - 2];
}

double information_of(const float *log_ratio, const float *mass) {
  float slope[NODES];
  double sum = 0;
  double total = 0;
  differentiate(log_ratio, slope);
  for (int node = 0; node < NODES; node++) {
    sum += mass[node] * slope[node] * slope[node];
    total += mass[node];
  }
  return sum / total;
}

const shape_library *shapes(void) {
  static shape_library library;
  static bool built = false;
  if (built) {
    return &library;
  }
  build(library.log_ratios);
  for (ptrdiff_t i = 0; i < SHAPES; i++) {
    const float *log_ratio = library.log_ratios + i * NODES;
    float mass[NODES];
    for (int node = 0; node < NODES; node++) {
      const double u = node_position(node);
      mass[node] = (float)exp(log_ratio[node] - u * u / 2);
    }
    library.information[i] = (float)information_of(log_ratio, mass);
  }
  built = true;
  return &library;
}
