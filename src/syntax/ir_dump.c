#include "syntax/ir_dump.h"

#include "support/memory.h"
#include "support/text.h"
#include "syntax/tokens.h"

#include <string.h>

const char *ir_dump_banner(const char *line) {
  return after_prefix(line + strspn(line, ";# "), IR_DUMP_MARK);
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
  return (STARTS_WITH_ANY(line, starts) || line[strspn(line, " ")] == '\n') &&
         !ir_dump_banner(line);
}

const char *ir_dump_end(const char *line, bool *defines) {
  bool is_in_body = false;
  for (; *line && (is_in_body ? !ir_dump_banner(line) : is_ir(line)); line = line_after(line)) {
    size_t length = strcspn(line, "\n");
    while (length && line[length - 1] == ' ')
      length--;
    if (starts_with(line, "define "))
      *defines = is_in_body = true;
    is_in_body &= !(length && line[length - 1] == '}' && *line != ' ');
  }
  return line;
}
