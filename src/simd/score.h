/* Kernels of the estimated score. */

/* An atom's value and derivative at t, its standardised argument. */
INLINE void atom_at(atom_shape shape, vec_f t, vec_f *value, vec_f *slope) {
  if (shape == EDGE) {
    /* exp(t), levelling off past the edge. */
    *slope = exp_f(-abs_f(t));
    *value = CHOOSE(t > 0, 2 - *slope, *slope);
  } else if (shape == STEP) {
    const vec_f root = inverse_root_f(1 + t * t);
    *value = t * root;
    *slope = root * root * root;
  } else if (shape == TAIL) {
    const vec_f inverse = 1 / (1 + t * t);
    *value = t * inverse;
    *slope = (2 * inverse - 1) * inverse;
  } else {
    sincos_f(t, value, slope);
  }
}

INLINE void add_shape(ptrdiff_t n, atom_shape shape, const atom *a,
                      const float *x, const float *inverse, float bend,
                      float *values, float *slopes) {
  const atom piece = *a;
  for (ptrdiff_t i = 0; i < n; i += LANES_f) {
    const ptrdiff_t left = n - i;
    vec_f value;
    vec_f slope;
    atom_at(shape, (load_f(x + i) - piece.location) * piece.rate, &value,
            &slope);
    slope *= piece.rate;
    if (inverse) {
      slope += bend * value * load_f(inverse + i);
    }
    store_upto_f(values + i, load_f(values + i) + piece.weight * value, left);
    store_upto_f(slopes + i, load_f(slopes + i) + piece.weight * slope, left);
  }
}

KERNEL void add_atom(ptrdiff_t n, const atom *a, const float *x,
                     const float *inverse, float bend, float *values,
                     float *slopes) {
  UNROLL for (int shape = EDGE; shape <= WAVE; shape++) {
    if (shape == (int)a->shape) {
      add_shape(n, (atom_shape)shape, a, x, inverse, bend, values, slopes);
    }
  }
}

KERNEL void to_polar(ptrdiff_t stride, int k, float *x, float *radius,
                     float *inverse) {
  for (ptrdiff_t i = 0; i < stride; i += LANES_f) {
    /* Softens the centre, where the direction is undefined. */
    vec_f square = splat_f(1e-3F);
    for (int j = 0; j < k; j++) {
      square += load_f(x + i + j * stride) * load_f(x + i + j * stride);
    }
    const vec_f root = inverse_root_f(square);
    store_f(inverse + i, root);
    store_f(radius + i, square * root);
    for (int j = 0; j < k; j++) {
      store_f(x + i + j * stride, load_f(x + i + j * stride) * root);
    }
  }
}

KERNEL void moduli(ptrdiff_t stride, const float *x, const float *weights,
                   float spacing, float *squares) {
  vec_f cosines[MODULI] = {{0}};
  vec_f sines[MODULI] = {{0}};
  for (ptrdiff_t i = 0; i < stride; i += LANES_f) {
    vec_f turn_sine;
    vec_f turn_cosine;
    sincos_f(spacing * load_f(x + i), &turn_sine, &turn_cosine);
    vec_f cosine = load_f(weights + i);
    vec_f sine = splat_f(0);
    for (int f = 0; f < MODULI; f++) {
      const vec_f turned = cosine * turn_cosine - sine * turn_sine;
      sine = sine * turn_cosine + cosine * turn_sine;
      cosine = turned;
      cosines[f] += cosine;
      sines[f] += sine;
    }
  }
  for (int f = 0; f < MODULI; f++) {
    const float real = total_f(cosines[f]);
    const float imaginary = total_f(sines[f]);
    squares[f] = real * real + imaginary * imaginary;
  }
}

/* A component's log density at some rows, with their offsets from its mean and
 * its score there. */
INLINE vec_f component_at(int k, const float *part, const vec_f *u,
                          vec_f *offset, vec_f *score) {
  vec_f square = splat_f(0);
  UNROLL for (int j = 0; j < k; j++) { offset[j] = u[j] - part[1 + j]; }
  UNROLL for (int j = 0; j < k; j++) {
    score[j] = splat_f(0);
    UNROLL for (int i = 0; i < k; i++) {
      score[j] += part[1 + k + i + j * k] * offset[i];
    }
    square += score[j] * offset[j];
  }
  return part[0] - 0.5F * square;
}

enum { MAX_MOMENTS = (MAX_MIXTURE_AXES + 1) * (MAX_MIXTURE_AXES + 2) / 2 };

/* Adds one vector of rows to `moments`, and returns their log densities. */
INLINE vec_f mixture_rows(int k, const vec_f *u, vec_f weight, int count,
                          const float *parameters, vec_f *moments,
                          vec_f *mean_score) {
  vec_f density[MAX_COMPONENTS];
  vec_f offset[MAX_MIXTURE_AXES];
  vec_f score[MAX_MIXTURE_AXES];
  vec_f top = splat_f(-INFINITY);
  for (ptrdiff_t c = 0; c < count; c++) {
    density[c] =
        component_at(k, parameters + c * component_length(k), u, offset, score);
    top = max_f(top, density[c]);
  }
  vec_f total = splat_f(0);
  for (int c = 0; c < count; c++) {
    density[c] = exp_f(density[c] - top);
    total += density[c];
  }
  const vec_f inverse = CHOOSE(weight > 0, 1 / total, splat_f(0));
  for (ptrdiff_t c = 0; c < count; c++) {
    component_at(k, parameters + c * component_length(k), u, offset, score);
    const vec_f share = density[c] * inverse;
    const vec_f mass = share * weight;
    *moments++ += mass;
    UNROLL for (int j = 0; j < k; j++) {
      const vec_f first = mass * offset[j];
      *moments++ += first;
      UNROLL for (int i = 0; i <= j; i++) { *moments++ += first * offset[i]; }
      if (mean_score) {
        mean_score[j] += share * score[j];
      }
    }
  }
  return top + log_f(total);
}

INLINE double mixture_pass(ptrdiff_t stride, int k, const float *x,
                           const float *weights, int count,
                           const float *parameters, vec_f *moments,
                           float *scores) {
  vec_f likelihood = splat_f(0);
  for (ptrdiff_t i = 0; i < stride; i += LANES_f) {
    vec_f u[MAX_MIXTURE_AXES];
    vec_f score[MAX_MIXTURE_AXES];
    UNROLL for (int j = 0; j < k; j++) {
      u[j] = load_f(x + i + j * stride);
      score[j] = splat_f(0);
    }
    const vec_f weight = load_f(weights + i);
    likelihood += weight * mixture_rows(k, u, weight, count, parameters,
                                        moments, scores ? score : NULL);
    for (int j = 0; scores && j < k; j++) {
      store_f(scores + i + j * stride, score[j]);
    }
  }
  return total_f(likelihood);
}

KERNEL double mixture_sums(ptrdiff_t stride, int k, const float *x,
                           const float *weights, int count,
                           const float *parameters, double *sums,
                           float *scores) {
  vec_f moments[MAX_COMPONENTS * MAX_MOMENTS];
  memset(moments, 0, sizeof(vec_f) * (size_t)(count * (k + 1) * (k + 2) / 2));
  double likelihood = 0;
  /* A copy for each number of axes keeps the rows in registers. */
  UNROLL for (int axes = 1; axes <= MAX_MIXTURE_AXES; axes++) {
    if (k == axes) {
      likelihood = mixture_pass(stride, axes, x, weights, count, parameters,
                                moments, scores);
    }
  }
  const vec_f *moment = moments;
  for (ptrdiff_t c = 0; c < count; c++) {
    double *sum = sums + c * component_length(k);
    sum[0] = total_f(*moment++);
    for (int j = 0; j < k; j++) {
      sum[1 + j] = total_f(*moment++);
      for (int i = 0; i <= j; i++) {
        sum[1 + k + i + j * k] = sum[1 + k + j + i * k] = total_f(*moment++);
      }
    }
  }
  return likelihood;
}
