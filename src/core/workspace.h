/* Scratch memory, the thread budget and interrupts for one call from R.
 * Everything here is for the main thread, outside parallel regions. */
#ifndef NGCA_WORKSPACE_H
#define NGCA_WORKSPACE_H

#include <stddef.h>

typedef struct chunk chunk;

typedef struct {
  chunk *current;
  size_t used;
} workspace_mark;

typedef struct {
  workspace_mark top;
  int threads;
} workspace;

/* A process forked after this call gets one thread. */
void remember_parent_process(void);

/* For a process that was forked before the package was loaded. */
void forbid_threads(void);

workspace workspace_open(int threads);

/* Zeroed and aligned for any vector. R reclaims it when the call ends, also
 * by an error or an interrupt. */
void *workspace_take(workspace *ws, ptrdiff_t count, size_t size);
#define TAKE(ws, type, count) ((type *)workspace_take(ws, count, sizeof(type)))

/* `count` copies of a number. */
double *filled(workspace *ws, ptrdiff_t count, double value);

/* Hands back for reuse all that was taken since `mark = ws->top`. */
void workspace_release(workspace *ws, workspace_mark mark);

/* Does not return if the user has interrupted. */
void poll_interrupt(void);

/* Raises an R error if a core routine's status is not 0. */
void check_status(int status, const char *task);

#endif
