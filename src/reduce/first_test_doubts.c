#include "reduce/first_test_doubts.h"

#include "support/file.h"

#include <string.h>

bool failure_refuses_flags(const struct tester *tester, const struct command *given,
                           const struct failure *failure, const struct cancel *cancel) {
  static const char *const conventions[] = {"", "amdgpu_kernel"};
  if (failure->kind != FAILURE_FATAL_ERROR && failure->kind != FAILURE_ERROR)
    return false;
  FREED_BY(command_free)
  struct command command = command_standalone(given, OUTPUT_DROPPED);
  bool refuses = true;
  for (size_t i = 0; refuses && i < COUNT_OF(conventions); i++) {
    FREED_BY(text_free) struct text module = {0};
    if (given->tool != TOOL_LLC_ON_MIR) // whose passes may well fail on an empty function
      text_format(&module, "define %s void @f() {\n  ret void\n}\n", conventions[i]);
    FREED_BY(candidate_free) struct candidate empty = candidate_of_module(&command, &module);
    FREED_BY(compilation_free)
    struct compilation run =
        compiler_run(&tester->setup.compiler, &empty, &tester->setup.options, cancel);
    refuses = run.has_failure && failure_same(&run.failure, failure);
  }
  return refuses;
}

void test_ask_real_tool(const struct tester *tester, const struct command *command,
                        const struct text *module, struct test *test, const struct cancel *cancel) {
  const struct compiler *own = &tester->setup.compiler;
  const struct failure *failure = &test->compilation.failure;
  struct tester real = tester_with_compiler(tester, compiler_prefer_binary(own, command));
  if (!own->kind->is_engine || real.setup.compiler.kind->is_engine ||
      !test->compilation.has_failure || failure->kind == FAILURE_HANG)
    return;
  real.setup.options.shortcuts = tester->setup.options.shortcuts;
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

bool assembly_check_included_files(const char *assembly, size_t module_bytes, struct limits *limits,
                                   struct list *notes, struct problem *problem) {
  const double least_patience_seconds = 20, patience_seconds_per_byte = 20e-6;
  static const char *const directives[] = {".include", ".incbin"};

  for (size_t i = 0; i < COUNT_OF(directives); i++) {
    for (const char *at = assembly; (at = strcasestr(at, directives[i])); at++) {
      // Printed IR spells the quotes \22.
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
      // A macro or an included file can name one that is not seen here.
      double *timeout = &limits->timeout_seconds;
      if (*timeout <= 0)
        *timeout = least_patience_seconds +
                   (double)(size_t)((double)module_bytes * patience_seconds_per_byte);
    }
  }
  return true;
}
