#include "score/matching.h"

#include "core/linalg.h"

double *sweep_out(workspace *ws, int m, int free, double *gram,
                  double *slopes) {
  double *square = TAKE(ws, double, (ptrdiff_t)free *free);
  double *coefficients = TAKE(ws, double, (ptrdiff_t)free *m);
  for (ptrdiff_t j = 0; j < m; j++) {
    for (int i = 0; i < free; i++) {
      coefficients[i + j * free] = gram[i + j * m];
    }
  }
  for (ptrdiff_t i = 0; i < (ptrdiff_t)free * free; i++) {
    square[i] = coefficients[i] + (i % (free + 1) == 0 ? 1e-12 : 0);
  }
  solve(ws, free, m, square, coefficients);
  for (ptrdiff_t i = free; i < m; i++) {
    for (ptrdiff_t j = free; j < m; j++) {
      gram[i + j * m] -= dot(free, coefficients + i * free, gram + j * m);
    }
    slopes[i] -= dot(free, coefficients + i * free, slopes);
  }
  return coefficients;
}
