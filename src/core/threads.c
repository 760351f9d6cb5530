#include "core/threads.h"

#include <math.h>

#ifdef _OPENMP
#include <omp.h>
#endif

/* Some milliseconds of work. Less loses more than it gains whenever a thread
 * must wait for a core, as it does while a threaded BLAS's workers still spin.
 */
static const double FLOPS_WORTH_SHARING = 3e8;
static const double FLOPS_BETWEEN_POLLS = 1e9;

static void run_range(int threads, task_function *run, void *job,
                      ptrdiff_t first, ptrdiff_t end) {
  if (threads > 1) {
#ifdef _OPENMP
#pragma omp parallel for num_threads(threads) schedule(dynamic)
    for (ptrdiff_t task = first; task < end; task++) {
      run(job, task, omp_get_thread_num());
    }
#endif
    return;
  }
  for (ptrdiff_t task = first; task < end; task++) {
    run(job, task, 0);
  }
}

void run_tasks(const workspace *ws, task_function *run, void *job,
               ptrdiff_t count, double flops) {
  const int shared = count > 1 && flops * (double)count >= FLOPS_WORTH_SHARING;
  const int threads = shared ? ws->threads : 1;
  const ptrdiff_t batch =
      threads * (ptrdiff_t)ceil(FLOPS_BETWEEN_POLLS / fmax(flops, 100));
  for (ptrdiff_t first = 0; first < count; first += batch) {
    if (first > 0) {
      poll_interrupt();
    }
    run_range(threads, run, job, first,
              count - first > batch ? first + batch : count);
  }
}
