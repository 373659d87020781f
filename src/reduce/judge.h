// Runs a module through whatever judges it (an engine, another binary, the user's scripts) and
// gives the verdict. Once set up, a judge may be used from many threads.
#pragma once

#include "pool/standby.h"
#include "pool/workspace.h"
#include "reduce/settings.h"
#include "reduce/specimen.h"
#include "search/search.h"
#include "support/map.h"

// It owns nothing, so it may be copied and changed.
struct judge {
  const struct settings *settings;
  struct engine *engine;
  const struct command *command; // the user's flags
  const char *triple;            // what they compile this input for
  const char *program;           // the binary that compiles, or NULL for the engine
  const struct failure *wanted;  // the signature to hold, or NULL for any
  bool wanted_is_foreign;        // it came from another binary, whose stack frames differ
  bool symbolizes;
  bool scripts_read_bitcode;  // as under llvm-reduce, they get the format of the input
  struct standby *standby;    // `program`, started early for one test; or NULL
  struct long_compile *watch; // or NULL
  double timeout_seconds;
  uint64_t memory_limit_mb;

  // Ways to the wanted failure that skip work.
  const char *stop_after;
  bool stops_at_error, only_verifies, reuses_children, skips_stack_dump;
  uint64_t stack_limit_kb;
  double processor_limit_seconds;
};

struct test {
  struct job job;
  struct workspace *home; // where the child is parked if it stays, or NULL
  bool child_stayed;
  bool awaits_module;        // the job reads or edits before it compiles
  const struct text *module; // what is judged; a candidate's own text is in `specimen`
  struct specimen specimen;
  enum verdict verdict;
  enum load_result load; // for VERDICT_INVALID
  char *problem;         // for VERDICT_INVALID and VERDICT_NOT_RUN; may be NULL
  bool edit_crashed, script_refused;
  const char *unmet; // a condition of the oracle that the failure does not meet
  struct ending ending;
  double started, edit_seconds, compile_seconds;
  uint64_t peak_memory_kb;
};

// Candidates that were rejected, by their text: different edits often give the same module.
struct rejections {
  pthread_mutex_t lock;
  struct map verdicts;
};

// False if only the user's scripts judge.
bool settings_compile(const struct settings *settings);
bool settings_want_failure(const struct settings *settings);

// The request that gives an engine this judge's flags.
struct request judge_configuration(const struct judge *judge);
// The command with all that it needs to stand alone. The caller frees it.
struct command judge_full_command(const struct judge *judge);

// Starts a test of the workspace's module. judge_finish() completes it, in any thread.
void judge_start(const struct judge *judge, struct workspace *workspace, struct test *test);
// The same for a candidate.
void judge_start_edit(const struct judge *judge, struct workspace *workspace,
                      const struct trial *trial, bool may_grow, struct test *test);
// `rejections` may be NULL.
void judge_finish(const struct judge *judge, struct test *test, struct rejections *rejections,
                  const struct cancel *cancel);
// A whole test of any text or bitcode, without a workspace.
void judge_module(const struct judge *judge, const struct text *module, struct test *test,
                  const struct cancel *cancel);
// Has the engine write the module as bitcode, or print it.
bool judge_convert(const struct judge *judge, const struct text *module, bool to_bitcode,
                   struct text *converted);
// What happened, in a few words and perhaps more lines: "compiles", "fails in another way: ...".
char *test_describe(const struct judge *judge, const struct test *test);
void test_free(struct test *test);
