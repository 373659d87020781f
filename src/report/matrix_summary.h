// How far a failure reaches, read from the cells of a matrix.
#pragma once

#include "report/matrix.h"

// "GlobalISel only, gfx7 and later; fails on LLVM 16 and 19, compiles on 22." The first half is
// about the matrix's home release; the second says what each release does in those combinations.
char *matrix_summary(const struct matrix *matrix);
// The nearest older release that compiles the module under the matrix's own command, or NULL.
const struct matrix_release *matrix_last_good(const struct matrix *matrix);
// The newest release, if it compiles the module under that command; else NULL.
const struct matrix_release *matrix_fixed_in(const struct matrix *matrix);
