/* The scores of Gaussian mixtures, for clusters, curves and whatever else has
 * no simple profile. */
#ifndef NGCA_MIXTURE_H
#define NGCA_MIXTURE_H

#include "score/term.h"

enum { MIXTURE_RUNGS = 9 };

/* Fits ever larger mixtures while AIC improves. Puts those
 * in `terms`, which has room for MIXTURE_RUNGS, and returns how many. */
int fit_mixtures(workspace *ws, const sample *s, term *terms);

/* The score at the nodes of a binned_sample(). It is the mean over a few small
 * mixtures that are fitted closely, weighted by the square roots of their
 * Akaike weights. */
void mean_mixture_score(workspace *ws, const sample *nodes, float *score);

void evaluate_mixture(workspace *ws, const term *t, const sample *s,
                      field *out);

/* Each row's Jacobian, with d value_l / d u_j in column j + k l. */
rows mixture_jacobians(workspace *ws, const term *t, const rows *u);

#endif
