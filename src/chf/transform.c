#include "chf/transform.h"

#include <math.h>

#include "chf/routes.h"

/* Each route's time for one point, in units of the time for one pair. */
static double grid_cost(int d, bool exact) {
  return pow(exact ? WIDE_WINDOW : NARROW_WINDOW, d) / 3;
}

double *gauss_transform(workspace *ws, const point_cloud *cloud, bool exact) {
  const int d = cloud->d;
  const double n = (double)cloud->n;
  double *out = TAKE(ws, double, cloud->n *(d + 1) * cloud->fields);
  const workspace_mark mark = ws->top;
  if (d > 0 && d <= GRID_AXES && n > grid_cost(d, exact)) {
    transform_by_grid(ws, cloud, exact, out);
  } else if (d > GRID_AXES && !exact && n > hermite_rank(d)) {
    transform_by_hermite(ws, cloud, out);
  } else {
    const row_range all = {0, cloud->n};
    transform_by_pairs(ws, cloud, all, all, out);
  }
  workspace_release(ws, mark);
  return out;
}
