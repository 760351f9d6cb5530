#include "core/workspace.h"

#include <R_ext/Error.h>
#include <R_ext/Memory.h>
#include <R_ext/Utils.h>
#include <math.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

#ifdef _OPENMP
#include <omp.h>
#endif

/* AddressSanitizer sees an overrun inside a chunk only by a poisoned gap. */
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
enum { GAP = 64 };
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
enum { GAP = 0 };
#endif

enum { ALIGNMENT = 64, SMALLEST_CHUNK = 1 << 18 };

struct chunk {
  chunk *next;
  char *bytes;
  size_t size;
};

static chunk *new_chunk(size_t size) {
  chunk *fresh = (chunk *)R_alloc(sizeof(chunk) + ALIGNMENT + size, 1);
  char *start = (char *)(fresh + 1);
  fresh->bytes = start + (ALIGNMENT - (uintptr_t)start % ALIGNMENT);
  fresh->size = size;
  fresh->next = NULL;
  return fresh;
}

static pid_t parent_process;

void remember_parent_process(void) { parent_process = getpid(); }

void forbid_threads(void) { parent_process = 0; }

static int usable_threads(int wanted) {
  int limit = 1;
#ifdef _OPENMP
  limit = (int)fmin(omp_get_num_procs(), omp_get_thread_limit());
#endif
  /* OpenMP's thread pool does not survive a fork. */
  if (getpid() != parent_process) {
    return 1;
  }
  return wanted < limit ? wanted : limit;
}

workspace workspace_open(int threads) {
  return (workspace){{new_chunk(0), 0}, usable_threads(threads)};
}

void *workspace_take(workspace *ws, ptrdiff_t count, size_t size) {
  const size_t wanted = (size_t)count * size;
  const size_t bytes = (wanted + GAP + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  workspace_mark *top = &ws->top;
  while (top->used + bytes > top->current->size) {
    if (!top->current->next) {
      /* With room to spare, a chunk can be reused when small takes come first.
       */
      top->current->next = new_chunk(bytes + bytes / 16 + SMALLEST_CHUNK);
    }
    *top = (workspace_mark){top->current->next, 0};
  }
  char *taken = top->current->bytes + top->used;
  top->used += bytes;
  ASAN_UNPOISON_MEMORY_REGION(taken, bytes);
  memset(taken, 0, bytes);
  ASAN_POISON_MEMORY_REGION(taken + wanted, bytes - wanted);
  return taken;
}

double *filled(workspace *ws, ptrdiff_t count, double value) {
  double *copies = TAKE(ws, double, count);
  for (ptrdiff_t i = 0; i < count; i++) {
    copies[i] = value;
  }
  return copies;
}

void workspace_release(workspace *ws, workspace_mark mark) { ws->top = mark; }

void poll_interrupt(void) { R_CheckUserInterrupt(); }

void check_status(int status, const char *task) {
  if (status != 0) {
    Rf_error("Numerical failure in %s (code %d).", task, status);
  }
}
