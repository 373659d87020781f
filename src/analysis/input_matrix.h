// Runs the matrix on an input that has not been reduced, and that need not fail under its own
// flags.
#pragma once

#include "analysis/matrix.h"

// Returns false if the input could not be read.
bool input_matrix_run(const struct baseline *baseline, const struct cancel *cancel,
                      struct matrix *matrix);
