/* Scores that vary along one coordinate only: an axis (a ridge term), or the
 * distance from a centre (a radial term). */
#ifndef NGCA_PROFILE_H
#define NGCA_PROFILE_H

#include "score/term.h"

/* A ridge term if the sample has one axis, else a radial one. It has no pieces
 * when nothing stands out from noise. */
term fit_profile(workspace *ws, const sample *s);

void evaluate_profile(workspace *ws, const term *t, const sample *s,
                      field *out);

/* Each row's Jacobian, with d value_l / d u_j in column j + k l. */
rows profile_jacobians(workspace *ws, const term *t, const rows *u);

#endif
