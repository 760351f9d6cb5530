/* The user's columns, read where they lie. */
#ifndef NGCA_TABLE_H
#define NGCA_TABLE_H

#include <stdbool.h>
#include <stddef.h>

#include "core/workspace.h"

/* One of the two is set. R's missing whole number is INT_MIN. */
typedef struct {
  const double *real;
  const int *whole;
} column;

typedef struct {
  ptrdiff_t n;
  int p;
  const column *columns;
  /* The n rows in use, counted from 1; if NULL, those after `skipped`. */
  const int *rows;
  ptrdiff_t skipped;
  /* One for each row in use, or NULL if they are equal. */
  const double *weights;
  /* NULL, or n by m and m by p. Passes add their product to the rows. */
  const double *covariates, *effects;
  int m;
} table;

/* Rows `first` onwards of column j: in place if possible, else in `buffer`. */
const double *column_run(const table *x, int j, ptrdiff_t first,
                         ptrdiff_t count, double *buffer);

/* Each column's least and greatest value (2 by p), passing over missing ones,
 * and whether all its values are finite. */
void column_ranges(const workspace *ws, const table *x, double *ranges,
                   int *finite);

/* For each column, a number that changes with its values or their order. */
void column_checksums(const workspace *ws, const table *x, double *sums);

/* Sets the flag of each row with a missing value. */
void flag_incomplete(const table *x, int *flags);

/* Each column's median over a few evenly spread rows. */
void column_middles(const table *x, double *middles);

#endif
