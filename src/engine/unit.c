#include "engine/unit.h"

#include "engine/compat.h"
#include "engine/ir/attributes.h"
#include "engine/ir/values.h"
#include "support/error.h"
#include "support/tokens.h"

#include <ctype.h>
#include <llvm-c/Analysis.h>
#include <stdlib.h>
#include <string.h>

struct header {
  char *triple;
  const char *end;
  bool has_layout;
};

// LLVM takes the triple and the data layout only from the statements that open a file.
static struct header read_header(const char *text) {
  struct header header = {.triple = xstrdup(""), .end = text};
  for (struct token token = token_at(text);; token = token_after(token)) {
    const char *comment_end = starts_with(token.begin, "/*") ? strstr(token.begin + 2, "*/") : NULL;
    token.end = comment_end ? comment_end + strlen("*/") : token.end;
    if (comment_end || token.kind == TOKEN_NEWLINE || isspace((unsigned char)*token.begin))
      continue;
    if (!token_in(token, " target source_filename "))
      return header;
    struct token subject = token;
    for (; token.kind != TOKEN_STRING && token.kind != TOKEN_END; token = token_after(token))
      if (token.kind == TOKEN_WORD)
        subject = token;
    if (token_length(token) < 2)
      return header;
    if (token_is(subject, "triple")) {
      free(header.triple);
      header.triple = xstrndup(token.begin + 1, token_length(token) - 2);
    }
    header.has_layout |= token_is(subject, "datalayout");
    header.end = token.end;
  }
}

static bool takes_target_layout(const struct target *target, bool has_layout) {
  return target->tool == TOOL_LLC ||
         (target->tool == TOOL_OPT && !has_layout && compat_opt_infers_layout());
}

static bool choose_target(struct unit *unit, struct target *target, const char *module_triple,
                          bool has_layout, char **error) {
  unit->triple = target_triple(target, module_triple);
  unit->added_layout = takes_target_layout(target, has_layout);
  return target->tool == TOOL_NONE || target_select(target, unit->triple, error);
}

static bool parse(struct unit *unit, const char *bytes, size_t length, const char *name,
                  char **error) {
  char *message = NULL;
  unit->context = LLVMContextCreate();
  unit->module = compat_parse(unit->context, bytes, length, name, &message);
  if (!unit->module)
    *error = xstrdup(message);
  LLVMDisposeMessage(message);
  return unit->module;
}

static bool read_bitcode(struct unit *unit, struct target *target, const char *bytes, size_t length,
                         char **error) {
  if (!parse(unit, bytes, length, "", error) ||
      !choose_target(unit, target, LLVMGetTarget(unit->module),
                     *LLVMGetDataLayoutStr(unit->module) != '\0', error))
    return false;
  if (unit->added_layout)
    LLVMSetDataLayout(unit->module, target->layout);
  return true;
}

// Default alignments are settled during parsing, so the target's layout must be in the text.
static bool read_text(struct unit *unit, struct target *target, const char *text, size_t length,
                      char **error) {
  struct header header = read_header(text);
  bool chosen = choose_target(unit, target, header.triple, header.has_layout, error);
  free(header.triple);
  if (!chosen)
    return false;
  struct text patched = {0};
  size_t header_length = (size_t)(header.end - text);
  text_append(&patched, text, header_length);
  if (unit->added_layout)
    text_format(&patched, " target datalayout = \"%s\" ", target->layout);
  text_append(&patched, header.end, length - header_length);
  bool parsed = parse(unit, patched.data, patched.length, "", error);
  text_free(&patched);
  if (parsed || unit->text)
    return parsed;
  // Again, for a message that quotes the user's own text with its position.
  char *positioned = NULL;
  if (!parse(&(struct unit){0}, text, length, "line", &positioned)) {
    free(*error);
    *error = positioned;
  }
  return false;
}

static bool is_bitcode(const char *bytes) {
  return starts_with(bytes, "BC\xc0\xde") || starts_with(bytes, "\xde\xc0\x17\x0b");
}

bool unit_read(struct unit *unit, struct target *target, const char *bytes, size_t length,
               bool is_printed, char **error) {
  *unit = (struct unit){.text = is_printed ? bytes : NULL};
  if (!(is_bitcode(bytes) ? read_bitcode : read_text)(unit, target, bytes, length, error))
    return false;
  // The user's flags alone must still reach this back end.
  if (!*LLVMGetTarget(unit->module) && !target_flags_name_triple(target))
    LLVMSetTarget(unit->module, unit->triple);
  return true;
}

bool unit_verify(const struct unit *unit, char **error) {
  // llc verifies under the triple of its flags, and some rules depend on it.
  char *own_triple = xstrdup(LLVMGetTarget(unit->module)), *message = NULL;
  LLVMSetTarget(unit->module, unit->triple);
  bool broken = LLVMVerifyModule(unit->module, LLVMReturnStatusAction, &message);
  LLVMSetTarget(unit->module, own_triple);
  if (broken)
    *error = xformat("invalid IR: %s", message);
  LLVMDisposeMessage(message);
  free(own_triple);
  return !broken;
}

static void strip_intrinsic_attributes(LLVMModuleRef module) {
  FOR_FUNCTIONS(function, module) {
    if (!LLVMGetIntrinsicID(function))
      continue;
    for (unsigned slot = 0; slot < attribute_slots(function); slot++) {
      struct attributes attributes = attributes_at(function, slot);
      for (size_t i = 0; i < attributes.count; i++)
        attribute_remove(function, slot, attributes.items[i]);
      free(attributes.items);
    }
  }
}

// LLVM 23 prints `module asm` once, and then each string on an indented line, as if it were code.
// One statement for each string reads back the same. Returns the last line that it took.
static const char *append_module_assembly(struct text *text, const char *opening) {
  const char *line = opening;
  for (; *line_after(line) == ' '; line = line_after(line)) {
    struct token string = token_at(line_after(line));
    text_format(text, "%.*s %.*s\n", (int)strcspn(opening, "\n"), opening,
                (int)token_length(string), string.begin);
  }
  return line;
}

char *unit_print(struct unit *unit) {
  strip_intrinsic_attributes(unit->module);
  if (unit->added_layout)
    LLVMSetDataLayout(unit->module, "");
  char *printed = LLVMPrintModuleToString(unit->module);
  struct text text = {0};
  FOR_LINES(line, printed) {
    bool repeats_blank = *line == '\n' && (!text.length || text.data[text.length - 2] == '\n');
    if (*line == ';' || repeats_blank || starts_with(line, "@" UNPRINTED_PREFIX))
      continue;
    if (starts_with(line, "module asm") && *line_after(line) == ' ') {
      line = append_module_assembly(&text, line);
      continue;
    }
    struct token first = token_at(line);
    const char *end = first.kind == TOKEN_LABEL ? first.end : strchrnul(line, '\n');
    text_append(&text, line, (size_t)(end - line));
    text_add(&text, "\n");
  }
  LLVMDisposeMessage(printed);
  return text_take(&text);
}

void unit_free(struct unit *unit) {
  if (unit->context)
    LLVMContextDispose(unit->context); // and its module
  free(unit->triple);
}
