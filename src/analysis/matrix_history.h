// Reads from a matrix since when its failure exists, and whether it has been fixed.
#pragma once

#include "analysis/matrix.h"

// Returns the nearest older release that compiles the module under the matrix's own command, or
// NULL.
const struct matrix_release *matrix_last_good(const struct matrix *matrix);
// Returns the newest release if it compiles the module under that command, or else NULL.
const struct matrix_release *matrix_fixed_in(const struct matrix *matrix);
