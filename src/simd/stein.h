/* The four families of ridge test functions, one function in each lane. */
INLINE void test_function(test_family family, vec_f a, vec_f z, vec_f *value,
                          vec_f *slope) {
  if (family == DAMPED_CUBE) {
    /* Far out, the cube would outgrow the floor of exp_f. */
    z = max_f(min_f(z, splat_f(30)), splat_f(-30));
    const vec_f square = z * z;
    const vec_f ratio = square * (1 / a);
    const vec_f damped = square * exp_f(ratio * -0.5F);
    *value = z * damped;
    *slope = (3 - ratio) * damped;
  } else if (family == TANH) {
    const vec_f decay = exp_f(-2 * a * abs_f(z));
    const vec_f size = (1 - decay) / (1 + decay);
    *value = CHOOSE(z < 0, -size, size);
    *slope = a * (1 - size * size);
  } else {
    vec_f sine;
    vec_f cosine;
    sincos_f(a * z, &sine, &cosine);
    *value = family == SINE ? sine : cosine;
    *slope = a * (family == SINE ? cosine : -sine);
  }
}

INLINE void add_to(float *sums, vec_f more) {
  store_f(sums, load_f(sums) + more);
}

INLINE void test_lanes(test_family family, test_block *block, ptrdiff_t lane,
                       ptrdiff_t rows, const float *squares, float *scores) {
  const vec_f a = load_f(block->parameter + lane);
  const vec_f offset = load_f(block->offset + lane);
  const vec_f trend = load_f(block->trend + lane);
  vec_f values = splat_f(0);
  vec_f slopes = values;
  vec_f energy = values;
  for (ptrdiff_t i = 0; i < rows; i++) {
    float *at = scores + lane + i * TEST_BLOCK;
    const vec_f z = load_f(at);
    vec_f value;
    vec_f slope;
    test_function(family, a, z, &value, &slope);
    if (squares) {
      value -= offset + trend * z;
      slope -= trend;
      energy += value * (squares[i] * value - 2 * z * slope) + slope * slope;
    }
    values += value;
    slopes += slope;
    store_f(at, value);
  }
  add_to(block->values + lane, values);
  add_to(block->slopes + lane, slopes);
  add_to(block->energy + lane, energy);
}

KERNEL void apply_tests(test_block *block, ptrdiff_t rows, const float *squares,
                        float *scores) {
  for (ptrdiff_t lane = 0; lane < block->width; lane += LANES_f) {
    if (block->family == DAMPED_CUBE) {
      test_lanes(DAMPED_CUBE, block, lane, rows, squares, scores);
    } else if (block->family == TANH) {
      test_lanes(TANH, block, lane, rows, squares, scores);
    } else if (block->family == SINE) {
      test_lanes(SINE, block, lane, rows, squares, scores);
    } else {
      test_lanes(COSINE, block, lane, rows, squares, scores);
    }
  }
}
