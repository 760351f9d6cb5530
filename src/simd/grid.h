/* Kernels between the values of one white variable and the grid of NODES. */

enum {
  GRID_BLOCK = 256,
  MOST_TABLES = 4,
  FEW_ROWS = 1500,
  ROWS_BETWEEN_SUMS = 16384
};

/* Rows as a cell each, and a place from 0 to 1 inside it. */
typedef struct {
  int32_t cell[GRID_BLOCK];
  float place[GRID_BLOCK];
} located_rows;

INLINE void locate(ptrdiff_t n, const float *u, float origin,
                   located_rows *to) {
  for (ptrdiff_t i = 0; i < n; i += LANES_f) {
    vec_f position = load_upto_f(u + i, n - i) * (float)NODES_PER_UNIT + origin;
    position = min_f(max_f(position, splat_f(0)), splat_f(NODES - 1.001F));
    const mask_f cell = __builtin_convertvector(position, mask_f);
    memcpy(to->cell + i, &cell, sizeof cell);
    store_f(to->place + i, position - __builtin_convertvector(cell, vec_f));
  }
}

typedef float cell_powers __attribute__((vector_size(16)));

INLINE void add_powers(const located_rows *at, ptrdiff_t i, cell_powers *sums) {
  const cell_powers zeroth = {1, 0, 0, 0};
  const cell_powers first = {0, 1, 0, 0};
  const cell_powers second = {0, 0, 1, 0};
  sums[at->cell[i]] += (second * at->place[i] + first) * at->place[i] + zeroth;
}

/* Tables take turns, so that rows in one cell do not wait on each other. */
INLINE void add_cells(ptrdiff_t n, const float *u, float origin, int tables,
                      histogram *total) {
  cell_powers sums[MOST_TABLES][NODES];
  located_rows at;
  memset(sums, 0, sizeof sums[0] * (size_t)tables);
  for (ptrdiff_t first = 0; first < n; first += GRID_BLOCK) {
    const ptrdiff_t count = n - first < GRID_BLOCK ? n - first : GRID_BLOCK;
    locate(count, u + first, origin, &at);
    ptrdiff_t i = 0;
    for (; i + MOST_TABLES <= count; i += MOST_TABLES) {
      UNROLL for (int k = 0; k < MOST_TABLES; k++) {
        add_powers(&at, i + k, sums[k % tables]);
      }
    }
    for (; i < count; i++) {
      add_powers(&at, i, sums[0]);
    }
  }
  for (int cell = 0; cell < NODES; cell++) {
    cell_powers sum = sums[0][cell];
    UNROLL for (int k = 1; k < tables; k++) { sum += sums[k][cell]; }
    total->count[cell] += sum[0];
    total->first[cell] += sum[1];
    total->second[cell] += sum[2];
  }
}

KERNEL void fill_histogram(ptrdiff_t n, const float *u, float origin,
                           histogram *out) {
  memset(out, 0, sizeof *out);
  if (n <= FEW_ROWS) {
    add_cells(n, u, origin, 1, out);
    return;
  }
  for (ptrdiff_t i = 0; i < n; i += ROWS_BETWEEN_SUMS) {
    add_cells(n - i < ROWS_BETWEEN_SUMS ? n - i : ROWS_BETWEEN_SUMS, u + i,
              origin, MOST_TABLES, out);
  }
}

KERNEL double interpolate(ptrdiff_t n, const float *u, float origin,
                          const float *table, float *out) {
  located_rows at;
  float below[GRID_BLOCK];
  float above[GRID_BLOCK];
  double total = 0;
  for (ptrdiff_t first = 0; first < n; first += GRID_BLOCK) {
    const ptrdiff_t count = n - first < GRID_BLOCK ? n - first : GRID_BLOCK;
    locate(count, u + first, origin, &at);
    UNROLL for (ptrdiff_t i = 0; i < count; i++) {
      below[i] = table[at.cell[i]];
      above[i] = table[at.cell[i] + 1];
    }
    vec_f sum = splat_f(0);
    for (ptrdiff_t i = 0; i < count; i += LANES_f) {
      const vec_f low = load_upto_f(below + i, count - i);
      const vec_f rise = load_upto_f(above + i, count - i) - low;
      const vec_f value = low + load_f(at.place + i) * rise;
      sum += load_upto_f(u + first + i, count - i) * value -
             rise * (float)NODES_PER_UNIT;
      store_upto_f(out + first + i, value, count - i);
    }
    total += total_f(sum);
  }
  return total;
}

KERNEL float squares_beyond(ptrdiff_t n, const float *u, float limit) {
  vec_f sum = splat_f(0);
  for (ptrdiff_t i = 0; i < n; i += LANES_f) {
    const vec_f value = load_upto_f(u + i, n - i);
    sum += max_f(value * value - limit, splat_f(0));
  }
  return total_f(sum);
}

KERNEL float lifted_logs(const float *density, float lift, float *logs) {
  vec_f sum = splat_f(0);
  for (int node = 0; node < NODES; node += LANES_f) {
    const vec_f ratio = load_f(density + node) * (1 / lift);
    const vec_f logarithm = log_f(1 + ratio);
    store_f(logs + node, logarithm);
    sum += (1 + ratio) * logarithm - ratio;
  }
  return total_f(sum) * lift;
}
