/* A regular grid of nodes in up to three dimensions, on which the Gaussian
 * kernel factorises: K(a - b) = sum over nodes t of g(a - t) g(b - t). */
#ifndef NGCA_GAUSS_TYPES_H
#define NGCA_GAUSS_TYPES_H

#include <stdbool.h>
#include <stddef.h>

enum { GRID_AXES = 3, NARROW_WINDOW = 16, WIDE_WINDOW = 32 };

/* Points (n by d) that each carry `fields` charges (n by fields). */
typedef struct {
  ptrdiff_t n;
  int d, fields;
  const double *points, *charges;
} point_cloud;

typedef struct {
  point_cloud cloud;
  const bool *off_grid;
  /* The nodes that a point touches on each axis; 1 if there is no such axis. */
  int window, lines, planes;
  double spacing, origin[GRID_AXES];
  ptrdiff_t stride[GRID_AXES], size;
} node_grid;

#endif
