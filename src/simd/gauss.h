/* Sums of the Gaussian kernel, pair by pair or through a grid of nodes. */

KERNEL void gauss_tile(ptrdiff_t m, ptrdiff_t n, int d, const double *a,
                       const double *b, ptrdiff_t ld, double *out) {
  for (ptrdiff_t j = 0; j < n; j++) {
    for (ptrdiff_t i = 0; i < m; i += LANES_d) {
      vec_d square = splat_d(0);
      for (ptrdiff_t k = 0; k < d; k++) {
        const vec_d gap = load_upto_d(a + i + k * ld, m - i) - b[j + k * ld];
        square += gap * gap;
      }
      store_upto_d(out + i + j * m, exp_d(-0.5 * square), m - i);
    }
  }
}

/* The factor g and its derivative at the nodes around one point. */
typedef struct {
  double value[GRID_AXES][WIDE_WINDOW], slope[GRID_AXES][WIDE_WINDOW];
  ptrdiff_t corner;
} node_window;

INLINE void place_window(const node_grid *grid, ptrdiff_t point, int width,
                         node_window *window) {
  static const double lane[] = {0, 1, 2, 3, 4, 5, 6, 7};
  const point_cloud *cloud = &grid->cloud;
  window->corner = 0;
  for (int axis = 0; axis < cloud->d; axis++) {
    const double place =
        (cloud->points[point + axis * cloud->n] - grid->origin[axis]) /
        grid->spacing;
    const ptrdiff_t first = (ptrdiff_t)place - width / 2 + 1;
    window->corner += first * grid->stride[axis];
    UNROLL for (int k = 0; k < width; k += LANES_d) {
      const vec_d gap =
          (load_d(lane) + ((double)(first + k) - place)) * grid->spacing;
      const vec_d value = exp_d(-gap * gap);
      store_d(window->value[axis] + k, value);
      store_d(window->slope[axis] + k, 2 * gap * value);
    }
  }
}

/* An axis that the points lack has one node, of weight one. */
static const node_window FLAT_WINDOW = {.value = {{1}, {1}, {1}}};

INLINE void spread_plane(const node_window *window, int width, int lines,
                         ptrdiff_t stride, double charge, double *plane) {
  vec_d along[WIDE_WINDOW / LANES_d];
  UNROLL for (ptrdiff_t k = 0; k < width / LANES_d; k++) {
    along[k] = charge * load_d(window->value[0] + k * LANES_d);
  }
  for (int line = 0; line < lines; line++, plane += stride) {
    const double weight = window->value[1][line];
    UNROLL for (ptrdiff_t k = 0; k < width / LANES_d; k++) {
      double *to = plane + k * LANES_d;
      store_d(to, load_d(to) + weight * along[k]);
    }
  }
}

INLINE void spread_points(const node_grid *grid, ptrdiff_t first, ptrdiff_t end,
                          int width, double *fields) {
  const point_cloud *cloud = &grid->cloud;
  node_window window = FLAT_WINDOW;
  for (ptrdiff_t i = first; i < end; i++) {
    if (grid->off_grid[i]) {
      continue;
    }
    place_window(grid, i, width, &window);
    for (ptrdiff_t f = 0; f < cloud->fields; f++) {
      double *corner = fields + f * grid->size + window.corner;
      for (ptrdiff_t plane = 0; plane < grid->planes; plane++) {
        spread_plane(&window, width, grid->lines, grid->stride[1],
                     cloud->charges[i + f * cloud->n] * window.value[2][plane],
                     corner + plane * grid->stride[2]);
      }
    }
  }
}

KERNEL void spread_on_grid(const node_grid *grid, ptrdiff_t first,
                           ptrdiff_t end, double *fields) {
  if (grid->window == NARROW_WINDOW) {
    spread_points(grid, first, end, NARROW_WINDOW, fields);
  } else {
    spread_points(grid, first, end, WIDE_WINDOW, fields);
  }
}

/* Lane sums of one plane: the value, and its slopes on the first two axes. */
INLINE void gather_plane(const node_window *window, int width, int lines,
                         ptrdiff_t stride, const double *plane, vec_d sums[3]) {
  vec_d level[WIDE_WINDOW / LANES_d];
  vec_d tilt[WIDE_WINDOW / LANES_d];
  UNROLL for (int k = 0; k < width / LANES_d; k++) {
    level[k] = tilt[k] = splat_d(0);
  }
  for (int line = 0; line < lines; line++, plane += stride) {
    UNROLL for (ptrdiff_t k = 0; k < width / LANES_d; k++) {
      const vec_d nodes = load_d(plane + k * LANES_d);
      level[k] += window->value[1][line] * nodes;
      tilt[k] += window->slope[1][line] * nodes;
    }
  }
  sums[0] = sums[1] = sums[2] = splat_d(0);
  UNROLL for (ptrdiff_t k = 0; k < width / LANES_d; k++) {
    const vec_d along = load_d(window->value[0] + k * LANES_d);
    sums[0] += along * level[k];
    sums[1] += load_d(window->slope[0] + k * LANES_d) * level[k];
    sums[2] += along * tilt[k];
  }
}

INLINE void gather_points(const node_grid *grid, ptrdiff_t first, ptrdiff_t end,
                          int width, const double *fields, double *out) {
  const point_cloud *cloud = &grid->cloud;
  node_window window = FLAT_WINDOW;
  for (ptrdiff_t i = first; i < end; i++) {
    if (grid->off_grid[i]) {
      continue;
    }
    place_window(grid, i, width, &window);
    for (ptrdiff_t f = 0; f < cloud->fields; f++) {
      const double *corner = fields + f * grid->size + window.corner;
      vec_d totals[1 + GRID_AXES] = {{0}};
      for (ptrdiff_t plane = 0; plane < grid->planes; plane++) {
        vec_d sums[3];
        gather_plane(&window, width, grid->lines, grid->stride[1],
                     corner + plane * grid->stride[2], sums);
        UNROLL for (int k = 0; k < 3; k++) {
          totals[k] += window.value[2][plane] * sums[k];
        }
        totals[3] += window.slope[2][plane] * sums[0];
      }
      for (ptrdiff_t k = 0; k <= cloud->d; k++) {
        out[i + (k + f * (cloud->d + 1)) * cloud->n] = total_d(totals[k]);
      }
    }
  }
}

KERNEL void gather_from_grid(const node_grid *grid, ptrdiff_t first,
                             ptrdiff_t end, const double *fields, double *out) {
  if (grid->window == NARROW_WINDOW) {
    gather_points(grid, first, end, NARROW_WINDOW, fields, out);
  } else {
    gather_points(grid, first, end, WIDE_WINDOW, fields, out);
  }
}
