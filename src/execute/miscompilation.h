// A miscompilation is the evidence that a kernel's machine code is wrong: a launch, and the word
// that differs under it. It travels with the failure of the kind "wrong-code".
#pragma once

#include "execute/judge.h"

// A result's header has its launch as JSON after these words.
#define LAUNCH_COMMENT "LAUNCH: "

struct miscompilation {
  struct launch launch;
  struct judgement judgement;
  uint64_t most_steps; // A work-item of a smaller module that takes more steps is taken not to end.

  // analysis/wrong_code.h fills in the rest, and `assembly` is NULL until then.
  char *assembly;
  bool needs_no_optional_pass;
  struct list witnesses; // The other compilations whose code is right, such as "LLVM 23".
  struct list loads;     // The work-item's ids, arguments and loads, in lines for the user.
  struct list trace;     // The instructions from which the wrong word comes.
};

// Both functions accept NULL.
struct miscompilation *miscompilation_copy(const struct miscompilation *miscompilation);
void miscompilation_free(struct miscompilation *miscompilation);
