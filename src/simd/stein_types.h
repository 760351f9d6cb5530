/* A block of ridge test functions h(w'y), all of one family. */
#ifndef NGCA_STEIN_TYPES_H
#define NGCA_STEIN_TYPES_H

typedef enum { DAMPED_CUBE, TANH, SINE, COSINE, TEST_FAMILIES } test_family;

enum { TEST_BLOCK = 64 };

typedef struct {
  test_family family;
  int width;
  float parameter[TEST_BLOCK];
  /* A line to take off each function. */
  float offset[TEST_BLOCK], trend[TEST_BLOCK];
  /* Running sums of h, of its derivative, and of |y h - grad h|^2. */
  float values[TEST_BLOCK], slopes[TEST_BLOCK], energy[TEST_BLOCK];
} test_block;

#endif
