#include "input/ir_in_log.h"

#include "input/file_type.h"
#include "support/memory.h"
#include "syntax/tokens.h"

#include <string.h>

static bool is_banner(const char *line) {
  return starts_with(line + strspn(line, ";# "), "*** IR Dump ");
}

// At the top level, as LLVM prints it.
static bool is_ir(const char *line) {
  static const char *const starts[] = {"define ",
                                       "declare ",
                                       "target ",
                                       "source_filename",
                                       "module asm",
                                       "attributes #",
                                       "uselistorder",
                                       "  \"",
                                       "@",
                                       "%",
                                       "$",
                                       "!",
                                       ";",
                                       "\n"};
  return (STARTS_WITH_ANY(line, starts) || line[strspn(line, " ")] == '\n') && !is_banner(line);
}

static const char *end_of_module(const char *line, bool *defines) {
  bool is_in_body = false;
  for (; *line && (is_in_body ? !is_banner(line) : is_ir(line)); line = line_after(line)) {
    size_t length = strcspn(line, "\n");
    while (length && line[length - 1] == ' ')
      length--;
    if (starts_with(line, "define "))
      *defines = is_in_body = true;
    is_in_body &= !(length && line[length - 1] == '}' && *line != ' ');
  }
  return line;
}

bool ir_in_log_isolate(struct text *text) {
  const char *begin = NULL, *end = NULL;
  bool has_banner = false;
  for (const char *line = text->data; *line;) {
    bool defines = false;
    const char *stop = end_of_module(line, &defines);
    has_banner |= is_banner(stop);
    begin = defines ? line : begin;
    end = defines ? stop : end;
    line = line_after(stop);
  }
  // In a file that starts as IR, any other line is a mistake that LLVM should point at.
  if (!begin || (!has_banner && (begin == text->data || file_type_starts_as_ir(text->data))))
    return false;
  struct text module = {0};
  for (const char *at = text->data; at < begin; at++)
    text_append(&module, "\n", *at == '\n');
  text_append(&module, begin, (size_t)(end - begin));
  text_free(text);
  *text = module;
  return true;
}
