#include "reduce/broken_ir.h"

#include "syntax/command_flags.h"
#include "syntax/ir_dump.h"
#include "syntax/tokens.h"

#include <string.h>

static const char banner[] = IR_DUMP_MARK "After ";

// "NAME (argument) ***" from the legacy pass manager, "NAME on UNIT ***" from the new one.
static char *pass_of_banner(const char *at) {
  static const char *const ends[] = {" ***", " on ", " ("};
  char *name = xstrndup(at, strcspn(at, "\n"));
  for (size_t i = 0; i < COUNT_OF(ends); i++)
    if (strstr(name, ends[i]))
      *strstr(name, ends[i]) = '\0';
  return name;
}

static struct compilation run(const struct compiler *compiler, const struct command *command,
                              const struct text *module, const struct compile_options *options,
                              const struct cancel *cancel) {
  FREED_BY(candidate_free) struct candidate candidate = candidate_of_module(command, module);
  return compiler_run(compiler, &candidate, options, cancel);
}

// The first pass after which the compiler refuses the module as its input.
static char *find_pass(const struct baseline *baseline, const struct testcase *testcase,
                       const struct cancel *cancel) {
  const struct test_setup *setup = &baseline->tester.setup;
  struct compile_options options = {.limits = setup->options.limits,
                                    .shortcuts.stops_at_error = true};
  FREED_BY(command_free) struct command printing = command_copy(testcase->command);
  flags_set(&printing.flags, "-print-after-all");
  flags_set(&printing.flags, "-print-module-scope");
  struct compiler real = compiler_prefer_binary(&setup->compiler, &printing);
  FREED_BY(compilation_free)
  struct compilation dumps = run(&real, &printing, &testcase->module, &options, cancel);
  uint64_t last_hash = 0;
  for (const char *at = dumps.result.diagnostics.data; at && (at = strstr(at, banner)); at++) {
    bool defines = false;
    const char *begin = line_after(at), *end = ir_dump_end(begin, &defines);
    FREED_BY(text_free) struct text module = {0};
    text_append(&module, begin, (size_t)(end - begin));
    if (!defines || hash_string(module.data) == last_hash)
      continue;
    last_hash = hash_string(module.data);
    FREED_BY(compilation_free)
    struct compilation again = run(&setup->compiler, testcase->command, &module, &options, cancel);
    if (again.problem.kind)
      return problem_is_ours(&again.problem) ? xstrdup("") : pass_of_banner(at + strlen(banner));
  }
  return xstrdup("");
}

void broken_ir_blame_pass(const struct baseline *baseline, struct testcase *testcase,
                          const struct cancel *cancel) {
  struct failure *failure = &testcase->failure;
  // With -verify-each, opt has named it.
  if (!testcase->has_failure || failure->kind != FAILURE_IR_VERIFIER ||
      strstr(failure->message, "after pass"))
    return;
  bool can_tell = testcase->module.length <= SMALL_MODULE_BYTES && !baseline->input->is_mir &&
                  !cancel_is_fired(cancel);
  replace_string(&failure->pass, can_tell ? find_pass(baseline, testcase, cancel) : xstrdup(""));
}
