/* Kernels of the search for non-Gaussian directions. */

/* For positive normal x. */
INLINE vec_f log_f(vec_f x) {
  const mask_f power = ((mask_f)x - 0x3f3504f3) >> 23;
  const vec_f near_one = (vec_f)((mask_f)x - power * (1 << 23));
  const vec_f s = (near_one - 1) / (near_one + 1);
  const vec_f t = s * s;
  const vec_f series = 2 + t * (2.0F / 3 + t * (2.0F / 5 + t * (2.0F / 7)));
  return s * series + __builtin_convertvector(power, vec_f) * (float)M_LN2;
}

KERNEL float left_out_evidence(const float *smoothed, const float *counts,
                               float own_weight, float n, float *log_ratio) {
  /* As if this many more rows came from a Cauchy law, so that no lone row is
   * impossible. */
  const float extra = 3;
  const float to_ratio = NODES_PER_UNIT * sqrtf(2 * (float)M_PI) / (n + extra);
  vec_f u = splat_f(0);
  for (int lane = 0; lane < LANES_f; lane++) {
    u[lane] = (float)node_position(lane);
  }
  vec_f sum = splat_f(0);
  for (int node = 0; node < NODES; node += LANES_f) {
    const vec_f base = extra / NODES_PER_UNIT / (float)M_PI / (1 + u * u);
    const vec_f all = load_f(smoothed + node);
    const vec_f others = max_f(all - own_weight, splat_f(0));
    const vec_f gaussian = u * u / 2;
    store_f(log_ratio + node, log_f((all + base) * to_ratio) + gaussian);
    sum +=
        load_f(counts + node) * (log_f((others + base) * to_ratio) + gaussian);
    u += (float)LANES_f / NODES_PER_UNIT;
  }
  return total_f(sum);
}

KERNEL void waves(ptrdiff_t n, float *phase, wave_lanes *lanes) {
  for (int lane = 0; lane < POOL_LANES; lane += LANES_f) {
    const vec_f even = load_f(lanes->even + lane);
    const vec_f odd = load_f(lanes->odd + lane);
    vec_f cosines = load_f(lanes->cosines + lane);
    vec_f sines = load_f(lanes->sines + lane);
    for (ptrdiff_t i = 0; i < n; i++) {
      float *at = phase + lane + i * POOL_LANES;
      vec_f sine;
      vec_f cosine;
      sincos_f(load_f(at), &sine, &cosine);
      cosines += cosine;
      sines += sine;
      store_f(at, odd * cosine - even * sine);
    }
    store_f(lanes->cosines + lane, cosines);
    store_f(lanes->sines + lane, sines);
  }
}

/* 1 / sqrt(x) for positive x: a guess from the bits, then Newton's method. */
INLINE vec_f inverse_root_f(vec_f x) {
  vec_f root = (vec_f)(0x5f375a86 - ((mask_f)x >> 1));
  UNROLL for (int i = 0; i < 3; i++) { root *= 1.5F - 0.5F * x * root * root; }
  return root;
}

INLINE vec_f lane_dot(int p, const float *a, const float *b) {
  vec_f sum = splat_f(0);
  for (ptrdiff_t j = 0; j < p; j++) {
    sum += load_f(a + j * POOL_LANES) * load_f(b + j * POOL_LANES);
  }
  return sum;
}

/* to = keep to + add from, in each lane. */
INLINE void lane_mix(int p, float *to, vec_f keep, const float *from,
                     vec_f add) {
  for (ptrdiff_t j = 0; j < p; j++) {
    const ptrdiff_t at = j * POOL_LANES;
    store_f(to + at, keep * load_f(to + at) + add * load_f(from + at));
  }
}

KERNEL void climb(int p, float *positions, float *velocities, float *gradients,
                  const float *radii, float stride, float momentum) {
  for (int lane = 0; lane < POOL_LANES; lane += LANES_f) {
    float *position = positions + lane;
    float *velocity = velocities + lane;
    float *gradient = gradients + lane;
    const vec_f radius = load_f(radii + lane);
    lane_mix(p, gradient, splat_f(1), position,
             -lane_dot(p, gradient, position) / (radius * radius));
    const vec_f unit = inverse_root_f(lane_dot(p, gradient, gradient) + 1e-20F);
    lane_mix(p, velocity, splat_f(momentum), gradient, stride * radius * unit);
    lane_mix(p, position, splat_f(1), velocity, splat_f(1));
    const vec_f shrink =
        inverse_root_f(lane_dot(p, position, position) + 1e-20F);
    lane_mix(p, position, radius * shrink, velocity, splat_f(0));
  }
}
