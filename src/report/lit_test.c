#include "report/lit_test.h"

#include "format/formats.h"
#include "syntax/command_flags.h"
#include "syntax/lit.h"
#include "syntax/prose.h"

#include <string.h>

// lit and FileCheck could take a string in the module for a directive, unless the format respells
// such strings (see `disarm`). Otherwise only an END line prevents that, and only lit obeys it, so
// a test with such a string cannot use FileCheck.
char *lit_test(const struct command *command, const char *module, const struct failure *failure) {
  const struct format *format = format_of(command);
  const char *type = flags_get(&command->flags, "filetype"), *mark = format->form->comment;
  bool has_directive = !format->disarm && lit_sees_directive(module);
  FREED_BY(text_free) struct text checked = {0}, test = {0};
  bool is_checked = (!type || strcmp(type, "asm") == 0) && !has_directive &&
                    format->add_checks(&checked, module, command);
  FREED char *run = lit_public_run_line(command),
             *signature = prose_without_paths(failure->signature),
             *comment = lit_comment(signature);
  text_format(&test, "%s%s\n\n%s This used to fail with\n%s   %s\n", run,
              is_checked ? " | FileCheck %s" : format->form->run_discard, mark, mark, comment);
  if (has_directive)
    text_format(&test, "%s END.\n", mark);
  text_format(&test, "\n%s", is_checked ? checked.data : module);
  return text_take(&test);
}

// The module is as llc has printed it, so its strings may look like directives. An END line keeps
// lit from reading them.
char *lit_reproducer(const struct reproducer *reproducer) {
  FREED char *run = lit_public_run_line(&reproducer->command),
             *end = xformat("%s END.\n", command_form(&reproducer->command)->comment);
  return xformat("%s\n%s\n%s", run, lit_sees_directive(reproducer->text) ? end : "",
                 reproducer->text);
}

// Returns the diagnostic that a fixed LLVM might give, or NULL. That is the error with which a
// newer release refuses the module, or else the failure itself if the program is at fault.
static const struct failure *diagnostic_for(const struct findings *findings) {
  const struct failure *own = findings->shortest.probe.failure;
  FOR_CELLS(cell, &findings->matrix)
    if (cell->row->is_own && cell->column->is_own && findings->matrix.home &&
        cell->release->number > findings->matrix.home->number && cell->outcome == OUTCOME_OTHER &&
        cell->failure.kind == FAILURE_ERROR)
      return &cell->failure;
  return findings->explanation->blame.cause == CAUSE_PROGRAM ? own : NULL;
}

// Returns the longest run of plain words in a diagnostic, whose numbers and names may change.
static char *stable_words(const char *message) {
  static const char plain[] = "abcdefghijklmnopqrstuvwxyz ";
  const char *end = strchrnul(message, '\n'), *best = "";
  size_t most = 0;
  for (const char *at = message; (at = strchr(at + 1, ' ')) && at < end;) {
    size_t length = strspn(at + 1, plain);
    if (length > most && !starts_with(at, " in function")) {
      best = at + 1;
      most = length;
    }
  }
  while (most && best[most - 1] == ' ')
    most--;
  return xstrndup(best, most);
}

char *lit_test_of_diagnostic(const struct findings *findings) {
  const struct failure *diagnostic = diagnostic_for(findings);
  if (!diagnostic)
    return NULL;
  const char *mark = command_form(&findings->shortest.command)->comment;
  FREED char *run = lit_public_run_line(&findings->shortest.command),
             *words = diagnostic->kind == FAILURE_ERROR && *diagnostic->message
                          ? stable_words(diagnostic->message)
                          : xstrdup("");
  // The text after the colon of "RUN:" is the command, and lit's `not` expects it to fail.
  return xformat("%s RUN: not%s 2>&1 | FileCheck %%s\n%s CHECK: error: %s%s\n", mark,
                 strchr(run, ':') + 1, mark, "{{.*}}", words);
}
