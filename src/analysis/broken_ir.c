// The real tool prints the module after each pass. Each print is then given back to the compiler,
// and the first one that the compiler refuses shows the guilty pass.
#include "analysis/broken_ir.h"

#include "analysis/first_bad_pass.h"
#include "syntax/command_flags.h"
#include "syntax/ir_dump.h"
#include "syntax/tokens.h"

#include <string.h>

static const char banner[] = IR_DUMP_MARK "After ";

struct dump {
  const char *heading; // The rest of the banner's line.
  struct text module;
};

struct dumps {
  struct dump *items;
  size_t count;
};

struct rereading {
  const struct baseline *baseline;
  const struct command *command;
  struct run_request run;
  const struct cancel *cancel;
  struct dumps dumps;
};

static void dump_free(struct dump *dump) {
  text_free(&dump->module);
}

// The legacy pass manager prints "NAME (argument) ***", and the new one "NAME on UNIT ***".
static char *pass_of_heading(const char *heading) {
  static const char *const ends[] = {" ***", " on ", " ("};
  char *name = xstrndup(heading, strcspn(heading, "\n"));
  for (size_t i = 0; i < COUNT_OF(ends); i++)
    if (strstr(name, ends[i]))
      *strstr(name, ends[i]) = '\0';
  return name;
}

// Returns the modules that -print-after-all has printed, without those of the passes that have
// changed nothing.
static struct dumps read_dumps(const char *printed) {
  struct dumps dumps = {0};
  for (const char *at = printed; at && (at = strstr(at, banner)); at++) {
    bool defines = false;
    const char *begin = line_after(at), *end = ir_dump_end(begin, &defines);
    struct dump dump = {.heading = at + strlen(banner)};
    text_append(&dump.module, begin, (size_t)(end - begin));
    if (defines &&
        (!dumps.count || strcmp(dump.module.data, dumps.items[dumps.count - 1].module.data) != 0))
      ARRAY_PUSH(dumps, dump);
    else
      dump_free(&dump);
  }
  return dumps;
}

// IR is broken if the compiler refuses it as its input.
static enum code_state reread(void *context, size_t pass) {
  const struct rereading *rereading = context;
  FREED_BY(compilation_free)
  struct compilation again = toolchain_run_module(
      rereading->baseline->toolchain, rereading->command, &rereading->dumps.items[pass].module,
      &rereading->run, rereading->cancel);
  return problem_is_internal(&again.problem) ? CODE_UNKNOWN
         : again.problem.kind                ? CODE_BAD
                                             : CODE_GOOD;
}

// Returns the first pass whose print the compiler refuses, or "" if none is found.
static char *find_pass(const struct baseline *baseline, const struct testcase *testcase,
                       const struct cancel *cancel) {
  struct run_request run = {RUN_REAL, TO_FIRST_ERROR,
                            .budget =
                                baseline_budget(baseline, PURPOSE_CANDIDATE,
                                                baseline->first_test_seconds, &testcase->failure)};
  FREED_BY(command_free) struct command printing = command_copy(testcase->command);
  flags_set(&printing.flags, "-print-after-all");
  flags_set(&printing.flags, "-print-module-scope");
  FREED_BY(compilation_free)
  struct compilation printed =
      toolchain_run_module(baseline->toolchain, &printing, &testcase->module, &run, cancel);
  // Only the printing needs the real tool. A library reads the many prints faster.
  run.fidelity = RUN_WHOLE;
  struct rereading rereading = {baseline, testcase->command, run, cancel,
                                read_dumps(printed.result.diagnostics.data)};
  struct pass_sequence passes = {rereading.dumps.count, reread, &rereading, .stays_bad = false};
  size_t first;
  char *name = first_bad_pass(&passes, &first) && first < passes.count
                   ? pass_of_heading(rereading.dumps.items[first].heading)
                   : xstrdup("");
  ARRAY_FREE(rereading.dumps, dump_free);
  return name;
}

char *broken_ir_find_pass(const struct baseline *baseline, const struct testcase *testcase,
                          const struct cancel *cancel) {
  const struct failure *failure = &testcase->failure;
  // With -verify-each, opt has named the pass in its message.
  if (failure->kind != FAILURE_IR_VERIFIER || strstr(failure->message, "after pass"))
    return xstrdup(failure->pass);
  bool can_tell = testcase->module.length <= SMALL_MODULE_BYTES &&
                  !command_form(testcase->command)->is_after_selection && !cancel_is_fired(cancel);
  return can_tell ? find_pass(baseline, testcase, cancel) : xstrdup("");
}
