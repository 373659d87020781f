#include "engine/library_options.h"

#include "engine/captured_stderr.h"
#include "engine/crash.h"
#include "support/text.h"
#include "syntax/command_flags.h"

#include <llvm-c/Support.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// Options of every release, not worth a fork.
static const char *const common_options[] = {"global-isel", "global-isel-abort",
                                             "verify-machineinstrs"};

void library_options_set(const char *flag) {
  LLVMParseCommandLineOptions(2, (const char *[]){"llc", flag}, "");
}

// What LLVM prints for these arguments. In a child, as parsing cannot be undone and may exit.
static char *try_in_child(const char *const *arguments, int count) {
  enum { INHERITED_DESCRIPTORS = 32 };
  off_t mark = captured_stderr_mark();
  pid_t child = fork();
  if (child == 0) {
    for (int descriptor = STDERR_FILENO + 1; descriptor < INHERITED_DESCRIPTORS; descriptor++)
      close(descriptor); // or its exit would answer the driver
    dup2(STDERR_FILENO, STDOUT_FILENO);
    LLVMParseCommandLineOptions(count, arguments, "");
    _exit(0);
  }
  if (child < 0)
    crash_not_forked();
  waitpid(child, NULL, 0);
  return captured_stderr_take(mark);
}

// The parser passes over an unknown option in silence, but complains when a known one has a bad
// value, or none where it needs one. That also finds the options that no help lists.
static bool draws_complaint(const char *name) {
  FREED char *bad_value = xformat("-%s=?", name), *no_value = xformat("-%s", name);
  FREED char *printed = try_in_child((const char *[]){"llc", bad_value, no_value}, 3);
  FREED char *complaint = xformat("for the --%s option: ", name);
  return strstr(printed, complaint);
}

// For the few options that take any value or none.
static bool help_lists(const char *name) {
  FREED char *help = try_in_child((const char *[]){"llc", "-help-list-hidden"}, 2);
  for (const char *line = help; (line = strstr(line, "\n  -")); line++) {
    const char *rest = after_prefix(line + strspn(line, "\n -"), name);
    if (rest && *name && strchr(" =[<\n", *rest))
      return true;
  }
  return false;
}

bool library_options_know(const char *flag) {
  for (size_t i = 0; i < COUNT_OF(common_options); i++)
    if (flag_value(flag, common_options[i]))
      return true;
  FREED char *name = flag_name(flag);
  return draws_complaint(name) || help_lists(name);
}

bool library_options_parse(const struct list *arguments, struct problem *problem) {
  off_t mark = captured_stderr_mark();
  LLVMParseCommandLineOptions((int)arguments->count, (const char *const *)arguments->items, "");
  FREED char *complaint = captured_stderr_take(mark);
  const char *reason = after_prefix(complaint, "llc: ");
  return !reason ||
         FAIL_WITH(problem, PROBLEM_BAD_FLAG, "bad value %.*s", (int)strcspn(reason, "\n"), reason);
}

char *library_options_version(void) {
  return try_in_child((const char *[]){"llc", "-version"}, 2);
}
