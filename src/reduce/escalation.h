// Decides how a reduction answers trouble: by searching again in a slower and more careful mode.
// A new reason to fall back is a new trouble here, a case of escalate(), a question in
// find_trouble() of reduce.c, and a place to go on from in resumption.c.
#pragma once

#include "toolchain/run.h"

#include <stdbool.h>

// The steps that a reduction takes if the failure is lost when the unchanged input is printed.
enum print_care {
  PRINT_TRUSTED,
  PRINT_RETRIED,        // The search runs without shortcuts, and looks for flakiness.
  PRINT_WITH_USE_ORDER, // The editor also spells out the use-list order.
  PRINT_IN_REAL_TOOL,   // The real tool judges, because its heap differs from a library's.
};

// A mode says how carefully a search tests its candidates. Each member only ever moves from its
// first value towards its last one, so the retries end.
// A new member also belongs in modes_equal(), stages_apply_mode() and note_mode().
struct mode {
  enum fidelity fidelity;
  bool runs_to_end;        // A compile does not stop at its first error.
  bool distrusts_repair;   // Candidates get every check of their validity.
  bool confirms_each_step; // The tester that confirms results also judges the candidates.
  enum print_care print_care;
  unsigned held_cures;  // So many cures of the input are asked of every candidate.
  unsigned extra_tries; // A candidate gets this many more tests before it is rejected.
};

enum { MAX_HELD_CURES = 4 };

enum trouble {
  TROUBLE_NONE,
  TROUBLE_SHORTCUT_HIDES, // The unchanged module does not fail under the shortcuts.
  TROUBLE_MAY_NOT_END,    // Tests have stopped at an error after which the compiler may run on.
  TROUBLE_LOST_IN_PRINT,  // No print of the input has failed.
  TROUBLE_FLAKY,          // A module fails only in some of its tests.
  TROUBLE_UNCONFIRMED,    // The result does not fail in its confirmation.
  TROUBLE_NOT_CURED,      // The result fails under a change that cures the input.
  TROUBLE_COUNT
};

// Raises the mode to one that may avoid the trouble. Returns false, and leaves the mode as it is,
// if there is no such mode. `real_heap_may_matter` says that a library has judged a failure that
// can depend on the heap, and that the real tool is installed.
bool escalate(struct mode *mode, enum trouble trouble, bool real_heap_may_matter);
