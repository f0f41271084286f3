/* The system's matrix times a matrix of columns: where propagation spends its time. */
#ifndef SUBJGT_CORE_PROPAGATION_PRODUCT_H
#define SUBJGT_CORE_PROPAGATION_PRODUCT_H

#include "core/base/vector.h"
#include "core/propagation/solver.h"

/* The least width, with room for this many columns, that multiply_band() takes. */
static inline int
product_width(int columns)
{
	return columns <= 2 ? 2 : padded_width(columns);
}

/*
 * Writes a band's rows of the product, which must not be the matrix itself. To know that the
 * matrix is zero in the band saves reading it there.
 */
extern void multiply_band(Context *context, const LinearSystem *system, const Band *band,
						  const double *matrix, bool is_zero_in_band, double *product);

#endif
