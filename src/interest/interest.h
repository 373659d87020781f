// What makes a candidate interesting. A candidate is kept if all of the user's interests hold.
// Once made, an interest may be asked from many threads.
#pragma once

#include "compiler/compiler.h"
#include "compiler/good_compiler.h"
#include "oracle/oracle.h"

// What the rest of the tool must know of an interest.
enum interest_trait {
  TRAIT_COMPILES = 1 << 0,          // it runs the command
  TRAIT_WANTS_FAILURE = 1 << 1,     // and wants that to fail
  TRAIT_HOLDS_SIGNATURE = 1 << 2,   // as the input did
  TRAIT_READS_DIAGNOSTICS = 1 << 3, // past the first error
  TRAIT_READS_OUTPUT = 1 << 4,
  TRAIT_READS_MODULE = 1 << 5,  // its text, which must therefore be as LLVM prints it
  TRAIT_RUNS_PROGRAMS = 1 << 6, // of the user's, which may do anything and answer at random
  TRAIT_MEASURES = 1 << 7,      // a gap between two compilers
  TRAIT_NEEDS_IR = 1 << 8,      // no edit of MIR knows its guards
};

// What an interest may use to test a candidate.
struct test_setup {
  struct compiler compiler;
  struct compile_options options;
  const struct failure *expected; // the signature to hold, or NULL for any
  bool (*is_same)(const struct failure *expected, const struct failure *seen);
  const struct gap *start_gap; // the input's, or NULL until that is known
  bool must_end;               // a run that fails and then outlasts its limit does not count
  const struct engine_setup *bitcode_writer; // if the input was bitcode; else NULL
};

// One candidate's test.
struct test {
  struct candidate candidate;
  enum verdict verdict;
  struct compilation compilation; // or the run of the last program that was asked
  const struct interest *rejected_by;
  char *objection; // the good compiler's, or NULL
  double started, edit_seconds, compile_seconds;
};

// The first member of each kind's own structure.
struct interest {
  unsigned traits;
  enum verdict (*check)(const struct interest *interest, const struct test_setup *setup,
                        struct test *test, const struct cancel *cancel);
  // Why it has rejected the test, in a few words and perhaps more lines.
  char *(*explain)(const struct interest *interest, const struct test *test);
  // The guards that edits of this test case need; see protocol/guards.h. May be NULL.
  unsigned (*guards)(const struct interest *interest, const struct testcase *start);
  void (*free)(struct interest *interest); // may be NULL if free() does it
  // For a result's header, where it has no failure to show: what it is kept for, and if no compiler
  // runs, the commands that test it. The second of each pair names nothing of the user's.
  char *summary, *anonymous_summary;
  struct list commands, anonymous_commands;
};

// The kinds. Each borrows its arguments.
struct failure_wish {
  const struct oracle *oracle; // or NULL for any failure
  bool holds_signature, counts_hangs, reads_past_first_error;
};
struct interest *interest_in_failure(struct failure_wish wish);
// NULL and a message for a bad pattern.
struct interest *interest_in_output(const struct list *patterns, char **error);
struct interest *interest_in_scripts(const struct list *scripts, const struct list *arguments);

// For MIR, beside interests that have these traits.
struct interest *interest_in_valid_mir(unsigned traits_of_others);

struct interest *interest_in_abi(void);
struct interest *interest_in_good(struct good_compiler *good);

struct worse_wish {
  enum metric metric;
  double margin; // 0 for half of the input's gap
  bool is_percentage, keeps_names;
  size_t jobs;
};

struct interest *interest_in_worse(struct good_compiler *good, struct worse_wish wish);

// What the last two share: the verdict on what the good compiler has made of the test.
enum verdict interest_judge_good(const struct good_compiler *good, struct test *test,
                                 const struct compilation *compilation);
// By how much it is worse.
double gap_width(const struct gap *gap);
// "45 VGPRs, against 30 with LLVM 19.1.7".
char *gap_describe(const struct gap *gap, const struct good_compiler *good);
