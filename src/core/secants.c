#include "core/secants.h"

#include <string.h>

#include "core/linalg.h"

secants new_secants(workspace *ws, ptrdiff_t size, int room) {
  return (secants){.steps = TAKE(ws, double, size *room),
                   .changes = TAKE(ws, double, size *room),
                   .products = TAKE(ws, double, room),
                   .shares = TAKE(ws, double, room),
                   .size = size,
                   .room = room};
}

void add_secant(secants *past, const double *step, const double *change) {
  const int slot = past->count++ % past->room;
  const size_t bytes = sizeof(double) * (size_t)past->size;
  memcpy(past->steps + slot * past->size, step, bytes);
  memcpy(past->changes + slot * past->size, change, bytes);
  past->products[slot] = dot(past->size, step, change);
}

static int oldest(const secants *past) {
  return past->count > past->room ? past->count - past->room : 0;
}

void backward_loop(const secants *past, double *x) {
  const ptrdiff_t size = past->size;
  for (int k = past->count - 1; k >= oldest(past); k--) {
    const int slot = k % past->room;
    past->shares[slot] =
        dot(size, past->steps + slot * size, x) / past->products[slot];
    add_multiple(size, -past->shares[slot], past->changes + slot * size, x);
  }
}

void forward_loop(const secants *past, double *x) {
  const ptrdiff_t size = past->size;
  for (int k = oldest(past); k < past->count; k++) {
    const int slot = k % past->room;
    const double back =
        dot(size, past->changes + slot * size, x) / past->products[slot];
    add_multiple(size, past->shares[slot] - back, past->steps + slot * size, x);
  }
}
