/* The one parallel loop. Results cannot depend on the thread count as long as
 * the split into tasks does not, and partial sums are added in task order. */
#ifndef NGCA_THREADS_H
#define NGCA_THREADS_H

#include <stddef.h>

#include "core/workspace.h"

/* `worker` is below ws->threads and indexes per-thread scratch. A task must
 * not call R, LAPACK, or anything that takes a workspace. */
typedef void task_function(void *job, ptrdiff_t task, int worker);

/* Runs tasks 0 to count - 1, each of about `flops` operations: serially when
 * that is too little to share, and polling for interrupts when it is a lot. */
void run_tasks(const workspace *ws, task_function *run, void *job,
               ptrdiff_t count, double flops);

#endif
