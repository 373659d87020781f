// Judges a kernel's machine code: it is wrong if it leaves other values in memory than the
// reference, which runs the kernel's IR on the same launch.
#pragma once

#include "execute/ir/reference.h"
#include "execute/isa/executor.h"

enum finding { RIGHT, WRONG, UNJUDGED };

// These are the most steps that a work-item may take, in a generated launch and in the user's.
enum { STEPS_IF_GENERATED = 20000, STEPS_IF_GIVEN = 1000000 };

// What the IR makes of a launch. It borrows the module, the kernel and the launch.
struct expectation {
  struct module *module;
  const struct function *kernel; // This is NULL if the module has no kernel for the launch.
  const struct launch *launch;
  struct execution execution;
};

struct judgement {
  enum finding finding;
  char *sentence;         // This says what is wrong, or why the code cannot be judged.
  bool is_outside_subset; // The code has what is not modelled, whatever the launch.
  bool has_compared;      // The IR has stored a value in a buffer, and the code has it right.
  // The first word that differs.
  uint32_t work_item;
  size_t argument, offset;
  char *expected, *actual;
  bool expects_nan;    // Any other NaN would be right too.
  unsigned junk_seed;  // The seed under which the code is wrong.
  bool uses_unwritten; // The wrong word changes with what unwritten registers or memory hold.
  char *approximation; // An instruction on whose last bit the finding depends, or NULL.
  uint64_t steps;
};

// The launch's kernel is the one with its name, or else the module's only kernel. The loads of
// the `watched` work-item go into the execution's trace.
struct expectation expectation_of(struct module *module, const struct launch *launch,
                                  uint64_t most_steps, int64_t watched);
// Returns a limit on the steps of a work-item, for modules that are reduced from this one.
uint64_t expectation_step_limit(const struct expectation *expectation);
void expectation_free(struct expectation *expectation);

struct judgement judge_code(const struct expectation *expectation, struct assembly *assembly);
// Returns the instructions from which the wrong word comes.
struct list judgement_trace(const struct judgement *judgement,
                            const struct expectation *expectation, struct assembly *assembly);
void judgement_free(struct judgement *judgement);

// The sizes of workgroup that a kernel's attributes allow. `required` is zeros unless they fix it.
struct workgroup_limits {
  uint32_t least, most, required[AXES];
};
struct workgroup_limits workgroup_limits_of(const struct function *kernel);
