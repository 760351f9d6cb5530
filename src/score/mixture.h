/* The scores of Gaussian mixtures, for clusters, curves and whatever else has
 * no simple profile. */
#ifndef NGCA_MIXTURE_H
#define NGCA_MIXTURE_H

#include "score/term.h"

enum { MIXTURE_RUNGS = 9 };

/* Fits ever larger mixtures while AIC improves. Puts those
 * in `terms`, which has room for MIXTURE_RUNGS, and returns how many. */
int fit_mixtures(workspace *ws, const sample *s, term *terms);

void evaluate_mixture(workspace *ws, const term *t, const sample *s,
                      field *out);

#endif
