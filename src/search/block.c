#include "search/block.h"

#include <string.h>

#include "core/linalg.h"
#include "search/joint.h"
#include "search/marginal.h"

/* In nats, for a direction that nothing has picked. */
static const double PLAIN_EVIDENCE = 10;

/* Among this many axes, a source with light tails is slow to come out of a
 * mixture, which looks Gaussian. */
enum { MANY_LEFT = 16 };

/* It takes many rows: among a few thousand, some far ones decide which peak is
 * reached. */
static const ptrdiff_t ROWS_AN_AXIS = 600;
static const climb_plan FIRST_CLIMB = {1, 12, 0.01, 0, OWN_TAILS};

bool is_crowded(workspace *ws, const rows *y) {
  const workspace_mark mark = ws->top;
  const double *evidence = column_evidence(ws, y, 1);
  int plain = 0;
  for (int j = 0; j < y->p; j++) {
    plain += evidence[j] > PLAIN_EVIDENCE;
  }
  workspace_release(ws, mark);
  return plain > 4 && 3 * plain > y->p;
}

static void judge_block(workspace *ws, const rows *z, const double *rotation,
                        const double *cutoffs, axis_block *result) {
  const workspace_mark mark = ws->top;
  const ptrdiff_t q = z->p;
  const rows u = rows_times(ws, z, rotation, z->p);
  const int *order = decreasing_order(ws, z->p, column_evidence(ws, &u, 1));
  result->passed = 0;
  for (int k = 0; k < q; k++) {
    const selection_penalty penalty = penalty_for(z->n, z->p - k);
    memcpy(result->axes + k * q, rotation + order[k] * q,
           sizeof(double) * (size_t)q);
    result->evidence[k] =
        judge_marginal(column_of(&u, order[k]), &penalty, NULL).evidence -
        JOINT_CHARGE * k;
    result->passed += result->passed == k && result->evidence[k] >= cutoffs[k];
  }
  workspace_release(ws, mark);
}

axis_block find_block(workspace *ws, const rows *z, const double *cutoffs,
                      bool expected) {
  const ptrdiff_t q = z->p;
  axis_block result = {TAKE(ws, double, q *q), TAKE(ws, double, q), 0};
  const workspace_mark mark = ws->top;
  double *rotation = TAKE(ws, double, q *q);
  const rows few = rows_for_rough_climb(ws, z);
  set_identity(z->p, rotation);
  const rows many =
      z->n > 2 * ROWS_AN_AXIS * q ? thinned_rows(ws, z, ROWS_AN_AXIS * q) : *z;
  climb_jointly(ws, &many, &FIRST_CLIMB, rotation);
  climb_jointly(ws, &few, &ROUGH_CLIMB, rotation);
  judge_block(ws, z, rotation, cutoffs, &result);
  /* Rough axes leave some of their signal in the rest, and miss weak ones. */
  if (result.passed > 0 && result.passed < q && few.n < z->n) {
    climb_jointly(ws, z, &ROUGH_CLIMB, rotation);
    judge_block(ws, z, rotation, cutoffs, &result);
  }
  int held = expected ? -1 : 0;
  while (result.passed > held && q - result.passed >= MANY_LEFT) {
    held = result.passed;
    const climb_plan light = {1, 40, 1e-4, held, LIGHT_TAILS};
    const climb_plan free = {2, 10, 0.01, held, OWN_SCORE};
    memcpy(rotation, result.axes, sizeof(double) * (size_t)(q * q));
    climb_jointly(ws, z, &light, rotation);
    climb_jointly(ws, z, &free, rotation);
    judge_block(ws, z, rotation, cutoffs, &result);
  }
  workspace_release(ws, mark);
  return result;
}
