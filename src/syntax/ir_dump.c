#include "syntax/ir_dump.h"

#include "support/memory.h"
#include "support/text.h"
#include "syntax/tokens.h"

#include <string.h>

const char *ir_dump_banner(const char *line) {
  return after_prefix(line + strspn(line, ";# "), IR_DUMP_MARK);
}

// Whether the line can stand outside a function in a module that LLVM has printed.
static bool is_top_level_ir(const char *line) {
  static const char *const starts[] = {"define ",         "declare ",   "target ",
                                       "source_filename", "module asm", "attributes #",
                                       "uselistorder",    "  \"",       ";"};
  // A shell's prompt or a sentence may start with a sigil too, but defines no name.
  bool defines_name =
      strchr("@%$!", *line) && line[1] != ' ' && memchr(line, '=', strcspn(line, "\n"));
  return (defines_name || STARTS_WITH_ANY(line, starts) || line[strspn(line, " ")] == '\n') &&
         !ir_dump_banner(line);
}

const char *ir_dump_end(const char *line, bool *defines) {
  bool is_in_body = false;
  for (; *line && (is_in_body ? !ir_dump_banner(line) : is_top_level_ir(line));
       line = line_after(line)) {
    size_t length = strcspn(line, "\n");
    while (length && line[length - 1] == ' ')
      length--;
    if (starts_with(line, "define "))
      *defines = is_in_body = true;
    // A body ends at a closing brace on a line that is not indented. An indented line that ends in
    // a brace is an instruction with a structure.
    is_in_body &= !(length && line[length - 1] == '}' && *line != ' ');
  }
  return line;
}
