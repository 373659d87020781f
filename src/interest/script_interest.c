// Implements the interest of --test: each of the user's scripts exits with status 0. The scripts
// are called as llvm-reduce calls an interestingness test.
#include "format/editor.h"
#include "interest/interest.h"
#include "process/cancel.h"
#include "process/program.h"
#include "protocol/problem.h"
#include "search/search_host.h"
#include "support/file.h"
#include "syntax/command.h"
#include "syntax/module_header.h"
#include "syntax/shell_words.h"
#include "toolchain/budget.h"
#include "toolchain/candidate.h"
#include "toolchain/testcase.h"

#include <stdlib.h>

struct script_interest {
  struct interest base;
  const struct list *scripts, *arguments;
};

// Runs `SCRIPT ARGUMENT... FILE` in the user's working directory.
static enum verdict run_script(const struct script_interest *own, size_t index, const char *file,
                               const struct budget *budget, const struct cancel *cancel,
                               struct process_result *result) {
  FREED_BY(list_free) struct list arguments = {0};
  list_add(&arguments, own->scripts->items[index]);
  list_add_all(&arguments, own->arguments);
  list_add(&arguments, file);
  process_result_free(result);
  *result = program_run(&(struct program){.arguments = arguments.items,
                                          .timeout_seconds = budget->seconds,
                                          .memory_limit_mb = budget->memory_mb,
                                          .cancel = cancel});
  if (result->kind == PROCESS_NOT_RUN || result->kind == PROCESS_TIMED_OUT)
    return result->kind == PROCESS_NOT_RUN ? VERDICT_NOT_RUN : VERDICT_TIMED_OUT;
  // VERDICT_COMPILES is the verdict for any plain rejection, even where nothing was compiled.
  return process_succeeded(result) ? VERDICT_INTERESTING : VERDICT_COMPILES;
}

// Writes the candidate to the file. As under llvm-reduce, a script gets bitcode if the input is
// bitcode.
static bool write_candidate(const struct test_setup *setup, const struct text *module,
                            const char *file, const struct cancel *cancel, char **error) {
  FREED_BY(text_free) struct text bitcode = {0};
  bool converts = setup->bitcode_writer && !module_is_bitcode(module->data);
  const struct text *content = converts ? &bitcode : module;
  return (!converts ||
          editor_convert(setup->bitcode_writer, module, ENCODING_BITCODE, cancel, &bitcode)) &&
         file_replace(file, content->data, content->length, error);
}

// Each test has a folder of its own, as scripts tend to write beside their input.
static enum verdict check(const struct interest *interest, const struct test_setup *setup,
                          struct test *test, const struct cancel *cancel) {
  const struct script_interest *own = (const struct script_interest *)interest;
  // The engine's child that has made the candidate waits to compile it, which a script does not
  // need.
  candidate_release_child(&test->candidate);
  char *error = NULL, *folder = folder_create_temporary(&error);
  FREED char *file = xformat(
      "%s/candidate%s", folder ? folder : "",
      setup->bitcode_writer ? ".bc" : command_form(test->candidate.testcase.command)->ending);
  enum verdict verdict =
      folder && write_candidate(setup, test->candidate.module, file, cancel, &error)
          ? VERDICT_INTERESTING
          : VERDICT_NOT_RUN;
  for (size_t i = 0; verdict == VERDICT_INTERESTING && i < own->scripts->count; i++)
    verdict = run_script(own, i, file, &setup->run.budget, cancel, &test->compilation.result);
  if (error)
    problem_set(&test->compilation.problem, PROBLEM_NO_RESOURCE, error);
  if (folder)
    folder_remove(folder);
  free(folder);
  return verdict;
}

static char *explain(const struct interest *interest, const struct test *test) {
  (void)interest;
  const struct process_result *result = &test->compilation.result;
  if (result->kind == PROCESS_NOT_RUN)
    return xformat("the test could not run: %s",
                   result->diagnostics.length ? result->diagnostics.data : "it was killed");
  return xformat("the test script ends with %s %d",
                 result->kind == PROCESS_EXITED ? "status" : "signal", result->code);
}

struct interest *interest_in_scripts(const struct list *scripts, const struct list *arguments) {
  struct script_interest *own = xcalloc(1, sizeof *own);
  *own = (struct script_interest){{TRAIT_READS_MODULE | TRAIT_RUNS_PROGRAMS, check, explain,
                                   .summary = xstrdup("the test script accepts it"),
                                   .anonymous_summary = xstrdup("the test script accepts it")},
                                  scripts,
                                  arguments};
  for (size_t i = 0; i < scripts->count; i++) {
    list_adopt(&own->base.commands, shell_line(scripts->items[i], arguments));
    list_add(&own->base.anonymous_commands, "./test.sh");
  }
  return &own->base;
}
