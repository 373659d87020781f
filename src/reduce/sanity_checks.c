#include "reduce/sanity_checks.h"

#include "support/file.h"

#include <string.h>

bool failure_refuses_flags(const struct tester *tester, const struct command *given,
                           const struct failure *failure, const struct cancel *cancel) {
  static const char *const conventions[] = {"", "amdgpu_kernel"};
  if (failure->kind != FAILURE_FATAL_ERROR && failure->kind != FAILURE_ERROR)
    return false;
  FREED_BY(command_free)
  struct command command = command_standalone(given, OUTPUT_DROPPED);
  // Both a plain function and a kernel must get the message, or else it depends on the module.
  bool refuses = true;
  for (size_t i = 0; refuses && i < COUNT_OF(conventions); i++) {
    FREED_BY(text_free) struct text module = {0};
    // A machine pass may well fail on an empty function, so MIR is tested with an empty file.
    if (!command_form(given)->is_after_selection)
      text_format(&module, "define %s void @f() {\n  ret void\n}\n", conventions[i]);
    FREED_BY(compilation_free)
    struct compilation run = toolchain_run_module(tester->setup.toolchain, &command, &module,
                                                  &tester->setup.run, cancel);
    refuses = run.has_failure && failure_matches(&run.failure, failure);
  }
  return refuses;
}

void test_ask_real_tool(const struct tester *tester, const struct command *command,
                        const struct text *module, struct test *test, const struct cancel *cancel) {
  const struct failure *failure = &test->compilation.failure;
  FREED char *tool = tester_real_tool(tester, command);
  // A hang is not repeated, because that would take the whole time limit again.
  if (!tool || !test->compilation.has_failure || !failure->is_from_library ||
      failure->kind == FAILURE_HANG)
    return;
  struct tester real = *tester;
  real.setup.run.fidelity = RUN_REAL;
  struct test second = tester_run_module(&real, command, module, cancel);
  bool agrees =
      second.compilation.has_failure && failure_alike(failure, &second.compilation.failure);
  if (agrees || second.verdict == VERDICT_NOT_RUN) {
    test_free(&second);
  } else {
    test_free(test);
    *test = second;
  }
}

bool assembly_check_included_files(const char *assembly, struct list *notes,
                                   struct problem *problem) {
  static const char *const directives[] = {".include", ".incbin"};

  for (size_t i = 0; i < COUNT_OF(directives); i++) {
    for (const char *at = assembly; (at = strcasestr(at, directives[i])); at++) {
      // Printed IR spells a quote as \22.
      const char *name = at + strcspn(at, "\"\n"),
                 *spelled = memmem(at, (size_t)(name - at), "\\22", 3);
      name = spelled ? spelled + 3 : name + (*name == '"');
      FREED char *path = xstrndup(name, strcspn(name, "\"\\\n"));
      if (file_is_special(path))
        return FAIL_WITH(
            problem, PROBLEM_UNREADABLE,
            "its assembly includes %s, which is no regular file; LLVM could wait for it for ever",
            path);
      list_adopt_once(notes, xformat("the module's assembly reads files of this machine, with %s",
                                     directives[i]));
    }
  }
  return true;
}
