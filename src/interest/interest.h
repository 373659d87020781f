// An interest is one condition that a candidate must meet. A candidate is kept if all of the user's
// interests hold. Once an interest is made, many threads may ask it.
#pragma once

#include "format/format.h"
#include "oracle/oracle.h"

// The traits tell the rest of the program what an interest needs and does.
enum interest_trait {
  TRAIT_COMPILES = 1 << 0,          // The interest runs the command.
  TRAIT_WANTS_FAILURE = 1 << 1,     // The interest wants the command to fail.
  TRAIT_HOLDS_SIGNATURE = 1 << 2,   // The interest wants the failure that the input has.
  TRAIT_READS_DIAGNOSTICS = 1 << 3, // The interest reads diagnostics past the first error.
  TRAIT_READS_OUTPUT = 1 << 4,      // The interest reads what the compiler emits.
  TRAIT_READS_MODULE = 1 << 5,      // The interest reads the module, as LLVM prints it.
  TRAIT_RUNS_PROGRAMS = 1 << 6,     // The interest runs user programs, which may be flaky.
  TRAIT_MEASURES = 1 << 7,          // The interest measures a gap between two compilers.
  TRAIT_READS_ASSEMBLY = 1 << 8,    // What the interest reads must be assembly, and no object file.
  TRAIT_HOLDS_CURES = 1 << 9,       // Whatever cures the input must cure the result.
  TRAIT_GUARDS_KERNELS = 1 << 10,   // The guards of the interest are about kernels of IR.
  TRAIT_WANTS_EVERY_MODULE = 1 << 11, // Of a command, the modules that compile are wanted.
};

// The toolchain and the settings with which an interest tests a candidate.
struct test_setup {
  struct toolchain *toolchain;
  // The request's expected failure is the signature to hold, or NULL for any.
  struct run_request run;
  bool compares_loosely; // Another release or command has shown the expected failure.
  bool must_end;         // A run that fails and then outlasts its budget does not count.
  bool is_confirming;    // The test is the last word, so every compiler in it is a real tool.
  bool trusts_repair;    // See struct validity_request.
  // The test case at which the reduction has started, or NULL outside a reduction.
  const struct testcase *start;
  const struct format *format; // The format of the input.
  const struct text *input;    // The input's module as the user has given it, with its comments.
  // The editor that converts candidates to bitcode for scripts, or NULL if scripts get text.
  const struct editor *bitcode_writer;
};

// The test of one candidate.
struct test {
  struct candidate candidate;
  enum verdict verdict;
  struct compilation compilation; // After a script has run, the result is that of the script.
  const struct interest *rejected_by;
  char *objection;  // An interest may keep its reason for a rejection here.
  const char *note; // What an interest has to tell the user about the input, or NULL.
  double started, edit_seconds, compile_seconds;
};

// Each kind of interest has its own structure, with this one as its first member.
struct interest {
  unsigned traits;
  enum verdict (*check)(const struct interest *interest, const struct test_setup *setup,
                        struct test *test, const struct cancel *cancel);
  // Says why the interest has rejected the test, in a few words and perhaps more lines.
  char *(*explain)(const struct interest *interest, const struct test *test);
  // Returns the guards that edits of this test case need; see protocol/guards.h. This function may
  // be NULL.
  unsigned (*guards)(const struct interest *interest, const struct testcase *start);
  // Puts a measurement in words. Only an interest that measures has this function.
  char *(*describe)(const struct interest *interest, const struct measurement *measurement);
  // These words follow the name of an input that the interest has rejected, as in "is not worse".
  // NULL stands for "does not fail as asked".
  const char *miss;
  // Adds the options for the result's KEEP line, with which the result can be reduced again.
  // `start` is the input's test case. This function is NULL if no option is needed, or if the
  // option would name a program to run.
  void (*add_options)(const struct interest *interest, const struct testcase *start,
                      bool is_anonymous, struct list *words);
  void (*free)(struct interest *interest); // This may be NULL if free() is enough.

  // These members go into the header of a result that has no failure to show. The summary says what
  // the result is kept for, and the commands test the result if no compiler runs. The anonymous
  // forms name nothing of the user's.
  char *summary, *anonymous_summary;
  struct list commands, anonymous_commands;
};

// The constructors of the kinds of interest follow. Each interest borrows its arguments.

struct failure_options {
  const struct oracle *oracle; // This is NULL if any failure will do.
  bool holds_signature, counts_hangs, reads_past_first_error;
};
struct interest *interest_in_failure(struct failure_options options);

// Returns NULL and sets `error` if a pattern is not a valid regular expression.
struct interest *interest_in_output(const struct list *patterns, char **error);
struct interest *interest_in_scripts(const struct list *scripts, const struct list *arguments);
struct interest *interest_in_good(struct toolchain *good);

struct wrong_code_options {
  const struct launch *given; // The launch of --launch, or NULL.
  bool holds_cures, keeps_names;
};
struct interest *interest_in_wrong_code(struct wrong_code_options options);
struct interest *interest_in_defined_behaviour(const struct launch *given);

struct worse_options {
  enum metric metric;
  double margin; // The least gap to keep. A margin of 0 stands for half of the input's gap.
  bool is_percentage, keeps_names;
  size_t jobs;
};
struct interest *interest_in_worse(struct toolchain *good, struct worse_options options);

// Returns "45 VGPRs, against 30 with LLVM 19.1.7", for example.
static inline char *measurement_describe(const struct measurement *measurement) {
  return measurement->by->describe(measurement->by, measurement);
}
