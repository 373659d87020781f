#include "format/mir/mir_format.h"

#include "format/mir/mir_editor.h"
#include "format/mir/read_back.h"
#include "format/mir/refusal.h"
#include "format/mir/text.h"
#include "format/mir/validity.h"
#include "syntax/command_flags.h"
#include "syntax/tokens.h"

#include <ctype.h>
#include <string.h>

// llc builds its tables of MIR's names when it first needs them. An llc that forks for each test
// reads this function before it forks, so that the tests find those tables built.
static const char preamble[] = "---\n"
                               "name: amdgpu_reduce_preamble\n"
                               "legalized: true\n"
                               "regBankSelected: true\n"
                               "tracksRegLiveness: true\n"
                               "body: |\n"
                               "  bb.0:\n"
                               "    S_ENDPGM 0, implicit $exec\n"
                               "...\n";

// An IR section would have to come before the preamble.
static bool has_no_ir_section(const struct text *module) {
  FOR_LINES(line, module->data ? module->data : "")
    if (starts_with(line, "--- |") || starts_with(line, "--- >"))
      return false;
  return true;
}

// llc builds and frees a table of all opcodes for each MIR file. `frees_many_blocks` therefore
// tunes malloc in a warm llc, so that no test spends time merging the freed blocks.
static const struct file_form mir_form = {.name = "MIR",
                                          .ending = ".mir",
                                          .comment = "#",
                                          .language = "yaml",
                                          .run_input = "-o - %s",
                                          .run_discard = "",
                                          .stdin_flag = "-x=mir",
                                          .is_after_selection = true,
                                          .frees_many_blocks = true,
                                          .preamble = preamble,
                                          .may_follow_preamble = has_no_ir_section,
                                          .read_refusal = mir_refusal_read};

// Pasted MIR may be indented as a whole, or lack its last newline. This function undoes both.
static void tidy_paste(struct text *module) {
  FREED char *text = text_take(module);
  // The first line that is neither blank nor a comment shows the indentation.
  size_t indent = SIZE_MAX;
  FOR_LINES(line, text) {
    size_t blanks = strspn(line, " ");
    indent = indent == SIZE_MAX && !strchr("#\n", line[blanks]) ? blanks : indent;
  }
  FOR_LINES(line, text) {
    size_t blanks = strspn(line, " ");
    const char *start = line + (blanks < indent ? blanks : indent);
    text_format(module, "%.*s\n", (int)strcspn(start, "\n"), start);
  }
}

// If no program was named, -passes= has been taken for opt's flag, but llc has that flag too.
static void adapt_command(struct command *command, bool names_program) {
  if (!names_program)
    command->tool = TOOL_LLC;
  // The form's `stdin_flag` supplies -x=mir where it is needed, so the user's own is dropped.
  flags_remove(&command->flags, "x");
}

// Checks that the request suits MIR. The command must name a pass to start at, or llc would run
// instruction selection on functions that are selected already.
static bool check_request(const struct open_request *request, struct problem *problem) {
  static const char *const starts[] = {"-run-pass=*", "-start-before=*", "-start-after=*",
                                       "-passes=*"};
  const struct command *command = request->command;
  // A command that is never run, as when a script alone judges, needs no such pass.
  bool has_start = !request->runs_command;
  FOR_ITEMS(flag, command->flags)
    has_start |= MATCHES_ANY(starts, *flag);
  if (command->tool != TOOL_LLC || (command->binary && program_is_clang(command->binary)))
    return FAIL_WITH(problem, PROBLEM_BAD_FLAG, "holds MIR, which only llc reads");
  if (request->guards_kernels)
    return FAIL_WITH(problem, PROBLEM_BAD_FLAG,
                     "holds MIR; --worse, --wrong-code and --keep-abi need IR");
  return has_start ||
         FAIL_WITH(problem, PROBLEM_BAD_FLAG,
                   "holds MIR; name the passes to run after --, with -run-pass= or -start-before=");
}

static struct editor *open_mir(const struct open_request *request, struct problem *problem) {
  return check_request(request, problem) ? mir_editor_create(request->command, request->module)
                                         : NULL;
}

static struct list operations(const char *module, const char *function) {
  struct list opcodes = {0};
  mir_operations_in(module, function, &opcodes);
  list_sort(&opcodes);
  return opcodes;
}

// MIR is made for one target, so nothing is stripped from it.
static struct stripped_module keep_target(const char *module) {
  return (struct stripped_module){.module = xstrdup(module)};
}

// The pass `names` gives the first function this name.
static char *function_under_test(const char *module, const struct failure *failure) {
  (void)module, (void)failure;
  return xstrdup("func");
}

// Each label stands in its function's body, where update_mir_test_checks.py replaces it.
static bool add_checks(struct text *test, const char *module, const struct command *command) {
  const struct list *flags = &command->flags;
  // With these flags llc prints MIR and not assembly, so a label has to match a `name:` key.
  bool prints_mir = flags_get(flags, "run-pass") || flags_get(flags, "passes") ||
                    flags_get(flags, "stop-after") || flags_get(flags, "stop-before");
  const char *name = NULL;
  bool has_checks = false;
  FOR_LINES(line, module) {
    text_append(test, line, (size_t)(line_after(line) - line));
    name = starts_with(line, "name: ") ? line + strlen("name: ") : name;
    // A name that YAML has to quote gets no label, as the output may spell it differently.
    if (!starts_with(line, "body: |") || !name || !(isalpha((unsigned char)*name) || *name == '_'))
      continue;
    text_format(test,
                prints_mir ? "  ; CHECK-LABEL: name: %.*s\n" : "  ; CHECK-LABEL: {{^}}%.*s:\n",
                (int)strcspn(name, "\n"), name);
    has_checks = true;
  }
  return has_checks;
}

const struct format mir_format = {.form = &mir_form,
                                  .recognize = text_is_mir,
                                  .tidy_paste = tidy_paste,
                                  .adapt_command = adapt_command,
                                  .mend = mir_mend_print,
                                  .open = open_mir,
                                  .has_pass = mir_editor_has_pass,
                                  .check_valid = mir_check_valid,
                                  .operations = operations,
                                  .strip_target = keep_target,
                                  .function_under_test = function_under_test,
                                  .add_checks = add_checks};
