/* Turns all the axes of white rows at once, uphill on the sum of their
 * contrasts (see entropy.h). A step costs two n p^2 products. */
#ifndef NGCA_JOINT_H
#define NGCA_JOINT_H

#include "search/entropy.h"
#include "search/rows.h"

typedef struct {
  /* The contrasts are fitted anew before each round of at most `steps`. */
  int rounds, steps;
  /* A round ends when a step promises less, in nats for each pair of axes. */
  double tolerance;
  /* How many of the first axes stay as they are. */
  int held;
  contrast_kind kind;
} climb_plan;

/* `rotation` (p by p, orthogonal) holds the start, and gets the result. */
void climb_jointly(workspace *ws, const rows *y, const climb_plan *plan,
                   double *rotation);

/* A quick climb, and enough of the rows for it to bring clear axes near their
 * places. */
extern const climb_plan ROUGH_CLIMB;
rows rows_for_rough_climb(workspace *ws, const rows *y);

#endif
