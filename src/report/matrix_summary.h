// Sums up a matrix in one sentence, which says on which GPUs, selectors and releases a failure
// shows.
#pragma once

#include "analysis/matrix.h"

// Returns a sentence such as "GlobalISel only, every GPU tried from gfx7 on; fails on LLVM 16 and
// 19, compiles on 22." The first half is about the matrix's home release. The second half says what
// each release does in those combinations.
char *matrix_summary(const struct matrix *matrix);
