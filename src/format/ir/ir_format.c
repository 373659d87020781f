#include "format/ir/ir_format.h"

#include "format/ir/callees_first.h"
#include "format/ir/handover_editor.h"
#include "format/ir/library_editor.h"
#include "format/ir/strip_target.h"
#include "syntax/command_flags.h"
#include "syntax/definition.h"
#include "syntax/lit.h"
#include "syntax/operations.h"
#include "syntax/tokens.h"

static struct editor *open_ir(const struct open_request *request, struct problem *problem) {
  return request->library ? library_editor_open(request, problem)
                          : handover_editor_open(request, problem);
}

// A test is about the module's only function, or else about the function that the failure names.
static char *function_under_test(const char *module, const struct failure *failure) {
  struct definition only;
  return definition_find_only(module, &only)
             ? xstrndup(only.name.begin + 1, token_length(only.name) - 1)
             : xstrdup(failure->function);
}

static char *order_for_test(const char *module, const struct command *command) {
  return command->tool == TOOL_LLC ? callees_first(module) : xstrdup(module);
}

// A function that the compiler may delete or rename gets no label. Each label stands inside its
// function, where LLVM's update scripts replace it.
static bool add_checks(struct text *test, const char *module, const struct command *command) {
  static const char discardable[] = " internal private linkonce linkonce_odr available_externally ";
  // With these flags llc prints no assembly, so the labels would not match.
  if (flags_get(&command->flags, "stop-after") || flags_get(&command->flags, "stop-before"))
    return false;
  bool has_checks = false;
  FOR_LINES(line, module) {
    struct token name = definition_name(line);
    text_append(test, line, (size_t)(line_after(line) - line));
    if (starts_with(line, "define ") && definition_name_is_plain(name) &&
        !line_has(line, discardable)) {
      text_format(test,
                  command->tool == TOOL_OPT ? "; CHECK-LABEL: define {{.*}}@%.*s(\n"
                                            : "; CHECK-LABEL: {{^}}%.*s:\n",
                  (int)token_length(name) - 1, name.begin + 1);
      has_checks = true;
    }
  }
  return has_checks;
}

const struct format ir_format = {.form = &ir_form,
                                 .open = open_ir,
                                 .has_pass = engine_has_pass,
                                 .operations = operations_in,
                                 .strip_target = strip_target,
                                 .disarm = lit_disarm,
                                 .function_under_test = function_under_test,
                                 .order_for_test = order_for_test,
                                 .add_checks = add_checks,
                                 .explorer_language = "llvm"};
