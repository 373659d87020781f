// Runs a second compiler that should compile the module: that of --good, or that of a cure. That
// compiler gets the flags of the compiler under test, spelled as its own release needs them.
#pragma once

#include "interest/interest.h"

struct compilation good_run(struct toolchain *good, const struct candidate *candidate,
                            const struct test_setup *setup, const struct cancel *cancel);
// Announces one good_run(), so that LLVM loads before the module exists.
void good_prepare_run(struct toolchain *good, const struct command *given,
                      const struct test_setup *setup);
// Returns the verdict on a compilation from good_run(), and notes the objection or the problem in
// the test.
enum verdict good_judge(const struct toolchain *good, const struct compilation *compilation,
                        struct test *test);
