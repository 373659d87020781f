// test.mir, in the manner of llvm/test/CodeGen/AMDGPU.
#include "report/lit.h"
#include "report/matrix_summary.h"
#include "report/prose.h"
#include "report/report_data.h"
#include "report/test_names.h"
#include "syntax/command_flags.h"
#include "syntax/tokens.h"

#include <ctype.h>
#include <string.h>

// The label stands in the body, where update_mir_test_checks.py replaces it. Returns how many
// there are.
static size_t append_checked(struct text *text, const char *module, bool prints_mir) {
  const char *name = NULL;
  size_t checks = 0;
  FOR_LINES(line, module) {
    text_append(text, line, (size_t)(line_after(line) - line));
    name = starts_with(line, "name: ") ? line + strlen("name: ") : name;
    if (!starts_with(line, "body: |") || !name || !(isalpha((unsigned char)*name) || *name == '_'))
      continue;
    text_format(text,
                prints_mir ? "  ; CHECK-LABEL: name: %.*s\n" : "  ; CHECK-LABEL: {{^}}%.*s:\n",
                (int)strcspn(name, "\n"), name);
    checks++;
  }
  return checks;
}

static char *with_telling_name(const struct probe *probe, const struct command *command,
                               const char *module) {
  FREED char *name = test_name(module, "func", probe->failure);
  char *renamed = test_rename(module, "func", name);
  if (strcmp(renamed, module) != 0 && probe_run(probe, command, renamed, NULL) != OUTCOME_SAME)
    replace_string(&renamed, xstrdup(module));
  return renamed;
}

// Then the MIR has the fault in it, and the fix is in a pass before.
bool mir_test_outlives_fix(const struct report_data *data) {
  const struct matrix_release *fixed = data->late.reduced ? matrix_fixed_in(&data->matrix) : NULL;
  enum outcome outcome =
      fixed ? probe_run(&fixed->probe, &data->late.command, data->late.reduced, NULL)
            : OUTCOME_UNTRIED;
  return outcome == OUTCOME_SAME || outcome == OUTCOME_OTHER;
}

char *mir_test(const struct probe *probe, const struct command *command, const char *reduced) {
  const struct list *flags = &command->flags;
  const char *type = flags_get(flags, "filetype");
  bool prints_mir = flags_get(flags, "run-pass") || flags_get(flags, "passes") ||
                    flags_get(flags, "stop-after") || flags_get(flags, "stop-before");
  FREED char *module = with_telling_name(probe, command, reduced);
  FREED_BY(text_free) struct text body = {0};
  // A string of the module could be taken for a directive, which only END prevents, and only in
  // lit.
  bool has_directive = lit_sees_directive(module);
  bool is_checked = (!type || strcmp(type, "asm") == 0) && !has_directive &&
                    append_checked(&body, module, prints_mir);
  FREED char *run = lit_public_run_line(command),
             *signature = prose_without_paths(probe->failure->signature);
  FREED char *comment = lit_comment(signature);
  return xformat("%s%s\n\n# This used to fail with\n#   %s\n%s\n%s", run,
                 is_checked ? " | FileCheck %s" : "", comment, has_directive ? "# END.\n" : "",
                 is_checked ? body.data : module);
}
