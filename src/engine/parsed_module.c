#include "engine/parsed_module.h"

#include "engine/compat.h"
#include "engine/ir/attributes.h"
#include "engine/ir/values.h"
#include "syntax/command_flags.h"
#include "syntax/module_header.h"
#include "syntax/tokens.h"

#include <llvm-c/Analysis.h>
#include <stdlib.h>
#include <string.h>

// Whether the real tool would give the module the target's data layout. llc always does so, and
// newer releases of opt do so for a module without a layout.
static bool takes_target_layout(const struct target *target, bool has_layout) {
  return target->tool == TOOL_LLC ||
         (target->tool == TOOL_OPT && !has_layout && compat_opt_infers_layout());
}

// Settles the module's triple and data layout, and selects the target machine. With TOOL_NONE, no
// llc or opt runs and only the user's script judges, so any target will do and no machine is
// needed.
static bool choose_target(struct parsed_module *parsed, struct target *target,
                          const char *module_triple, bool has_layout, struct problem *problem) {
  parsed->triple = target_triple(target, module_triple);
  parsed->added_layout = takes_target_layout(target, has_layout);
  return target->tool == TOOL_NONE || target_select(target, parsed->triple, problem);
}

// Parses the bytes in a new context. LLVM starts a syntax error with `name` and the position; only
// an error under the name "text" is reported as PROBLEM_SYNTAX.
static bool parse(struct parsed_module *parsed, const char *bytes, size_t length, const char *name,
                  struct problem *problem) {
  char *message = NULL;
  parsed->context = LLVMContextCreate();
  parsed->module = compat_parse(parsed->context, bytes, length, name, &message);
  if (!parsed->module) {
    const char *positioned = after_prefix(message, "text:"),
               *plain = after_prefix(message, "error: ");
    problem_set(problem, positioned ? PROBLEM_SYNTAX : PROBLEM_UNREADABLE,
                xstrdup(positioned ? positioned
                        : plain    ? plain
                                   : message));
  }
  LLVMDisposeMessage(message);
  return parsed->module;
}

static bool read_bitcode(struct parsed_module *parsed, struct target *target, const char *bytes,
                         size_t length, struct problem *problem) {
  if (!parse(parsed, bytes, length, "", problem) ||
      !choose_target(parsed, target, LLVMGetTarget(parsed->module),
                     *LLVMGetDataLayoutStr(parsed->module) != '\0', problem))
    return false;
  if (parsed->added_layout)
    LLVMSetDataLayout(parsed->module, target->layout);
  return true;
}

// Parses textual IR. The parser settles default alignments from the data layout, so the target's
// layout is inserted into the text first.
static bool read_text(struct parsed_module *parsed, struct target *target, const char *text,
                      size_t length, struct problem *problem) {
  struct module_header header = module_header_read(text);
  bool chosen = choose_target(parsed, target, header.triple, header.has_layout, problem);
  free(header.triple);
  if (!chosen)
    return false;
  FREED_BY(text_free) struct text patched = {0};
  size_t header_length = (size_t)(header.end - text);
  text_append(&patched, text, header_length);
  if (parsed->added_layout)
    text_format(&patched, " target datalayout = \"%s\" ", target->layout);
  text_append(&patched, header.end, length - header_length);
  bool ok = parse(parsed, patched.data, patched.length, "", problem);
  // Parse the original text too, so that the error message quotes what the user wrote.
  if (!ok && !parsed->text)
    parse(&(struct parsed_module){0}, text, length, "text", problem);
  return ok;
}

static bool read_any(struct parsed_module *parsed, struct target *target, const char *bytes,
                     size_t length, struct problem *problem) {
  if (!(module_is_bitcode(bytes) ? read_bitcode : read_text)(parsed, target, bytes, length,
                                                             problem))
    return false;
  // If neither the module nor the flags name a triple, put the chosen triple into the module, so
  // that llc selects the AMDGPU back end with only the user's flags.
  if (!*LLVMGetTarget(parsed->module) && !flags_specify_triple(&target->flags))
    LLVMSetTarget(parsed->module, parsed->triple);
  return true;
}

bool parsed_module_read(struct parsed_module *parsed, struct target *target,
                        const struct text *bytes, struct problem *problem) {
  *parsed = (struct parsed_module){0};
  return read_any(parsed, target, bytes->data, bytes->length, problem);
}

bool parsed_module_read_printed(struct parsed_module *parsed, struct target *target,
                                const char *text, struct problem *problem) {
  *parsed =
      (struct parsed_module){.text = text, .may_have_blockaddress = strstr(text, "blockaddress(")};
  return read_any(parsed, target, text, strlen(text), problem);
}

bool parsed_module_verify(const struct parsed_module *parsed, struct problem *problem) {
  // llc verifies a module under the triple from its flags, and some of the verifier's rules depend
  // on the triple.
  FREED char *own_triple = xstrdup(LLVMGetTarget(parsed->module));
  char *message = NULL;
  LLVMSetTarget(parsed->module, parsed->triple);
  bool broken = LLVMVerifyModule(parsed->module, LLVMReturnStatusAction, &message);
  LLVMSetTarget(parsed->module, own_triple);
  if (broken)
    problem_set(problem, PROBLEM_INVALID_IR, xstrdup(message));
  LLVMDisposeMessage(message);

  return !broken;
}

// Removes the attributes from declarations of intrinsics, as the parser adds them again.
static void strip_intrinsic_attributes(LLVMModuleRef module) {
  FOR_FUNCTIONS(function, module) {
    if (!LLVMGetIntrinsicID(function))
      continue;
    for (unsigned slot = 0; slot < attribute_slots(function); slot++) {
      FREED_ITEMS struct attributes attributes = attributes_at(function, slot);
      for (size_t i = 0; i < attributes.count; i++)
        attribute_remove(function, slot, attributes.items[i]);
    }
  }
}

// LLVM 23 prints `module asm` once, and then each string on an indented line, which looks like an
// instruction. This function appends one `module asm` statement for each string, which parses to
// the same module. Returns the last line that was consumed.
static const char *append_module_assembly(struct text *text, const char *opening) {
  const char *line = opening;
  for (; *line_after(line) == ' '; line = line_after(line)) {
    struct token string = token_at(line_after(line));
    text_format(text, "%.*s %.*s\n", (int)strcspn(opening, "\n"), opening,
                (int)token_length(string), string.begin);
  }
  return line;
}

char *parsed_module_print(struct parsed_module *parsed) {
  strip_intrinsic_attributes(parsed->module);
  if (parsed->added_layout)
    LLVMSetDataLayout(parsed->module, "");
  char *printed = LLVMPrintModuleToString(parsed->module);
  struct text text = {0};
  FOR_LINES(line, printed) {
    // Comments, repeated blank lines and the remains of deleted symbols (see UNPRINTED_PREFIX) are
    // left out.
    bool repeats_blank = *line == '\n' && (!text.length || text.data[text.length - 2] == '\n');
    if (*line == ';' || repeats_blank || starts_with(line, "@" UNPRINTED_PREFIX))
      continue;
    if (starts_with(line, "module asm") && *line_after(line) == ' ') {
      line = append_module_assembly(&text, line);
      continue;
    }
    // A label's line is cut after the label, to drop LLVM's comment that lists the predecessors.
    struct token first = token_at(line);
    const char *end = first.kind == TOKEN_LABEL ? first.end : strchrnul(line, '\n');
    text_append(&text, line, (size_t)(end - line));
    text_add(&text, "\n");
  }
  LLVMDisposeMessage(printed);
  return text_take(&text);
}

void parsed_module_free(struct parsed_module *parsed) {
  if (parsed->context)
    LLVMContextDispose(parsed->context); // This frees the module too.
  free(parsed->triple);
}
