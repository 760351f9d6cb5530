/* Starts from the empirical characteristic function. */
#ifndef NGCA_POOL_H
#define NGCA_POOL_H

#include <stdbool.h>

#include "search/candidates.h"
#include "search/rows.h"

/* Moves a pool of directions, taken from the rows, uphill on the departure of
 * the characteristic function from the Gaussian's at low frequencies, and
 * offers where they end. Each `batch` has starts of its own. */
void climb_pool(workspace *ws, const rows *z, int batch, candidates *found);

/* Offers the peaks of a grid of high frequencies, where fine lattices show.
 * The grid's reach falls quickly with z->p. */
void scan_frequencies(workspace *ws, const rows *z, double effort,
                      candidates *found);

/* Whether the grid reaches far enough in p dimensions to be scanned at all. */
bool scans_frequencies(int p, double effort);

/* Whether a peak that the scan of z offered stands out from noise. */
bool is_lattice_peak(const rows *z, double merit);

#endif
