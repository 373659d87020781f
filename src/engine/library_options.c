#include "engine/library_options.h"

#include "engine/captured_stderr.h"
#include "engine/crash.h"
#include "support/text.h"
#include "syntax/command_flags.h"

#include <llvm-c/Support.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// Every release has these options, so looking them up is not worth a fork.
static const char *const common_options[] = {"global-isel", "global-isel-abort",
                                             "verify-machineinstrs"};

void library_options_set(const char *flag) {
  LLVMParseCommandLineOptions(2, (const char *[]){"llc", flag}, "");
}

// Returns what LLVM's option parser prints for these arguments. The parser runs in a child process,
// as parsing cannot be undone and may exit.
static char *parse_in_child(const char *const *arguments, int count) {
  enum { INHERITED_DESCRIPTORS = 32 };
  off_t mark = captured_stderr_mark();
  pid_t child = fork();
  if (child == 0) {
    for (int descriptor = STDERR_FILENO + 1; descriptor < INHERITED_DESCRIPTORS; descriptor++)
      close(descriptor); // Otherwise the child's exit handler would reply to the driver.
    dup2(STDERR_FILENO, STDOUT_FILENO);
    LLVMParseCommandLineOptions(count, arguments, "");
    _exit(0);
  }
  if (child < 0)
    crash_report_failed_fork();
  waitpid(child, NULL, 0);
  return captured_stderr_take(mark);
}

// Whether LLVM's option parser knows the option. The parser ignores an unknown option in silence,
// but complains when a known option has a bad value or lacks a required value. This test also finds
// the options that no help text lists.
static bool parser_recognizes(const char *name) {
  FREED char *bad_value = xformat("-%s=?", name), *no_value = xformat("-%s", name);
  FREED char *printed = parse_in_child((const char *[]){"llc", bad_value, no_value}, 3);
  FREED char *complaint = xformat("for the --%s option: ", name);
  return strstr(printed, complaint);
}

// Whether -help-list-hidden lists the option. This finds the few options that accept any value or
// none, of which the parser never complains.
static bool help_lists(const char *name) {
  FREED char *help = parse_in_child((const char *[]){"llc", "-help-list-hidden"}, 2);
  for (const char *line = help; (line = strstr(line, "\n  -")); line++) {
    const char *rest = after_prefix(line + strspn(line, "\n -"), name);
    if (rest && *name && strchr(" =[<\n", *rest))
      return true;
  }
  return false;
}

bool library_has_option(const char *flag) {
  for (size_t i = 0; i < COUNT_OF(common_options); i++)
    if (flag_value(flag, common_options[i]))
      return true;
  FREED char *name = flag_name(flag);
  return parser_recognizes(name) || help_lists(name);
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
  return parse_in_child((const char *[]){"llc", "-version"}, 2);
}
