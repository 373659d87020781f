#include "input/ir_in_log.h"

#include "input/file_type.h"
#include "syntax/ir_dump.h"
#include "syntax/tokens.h"

bool ir_in_log_isolate(struct text *text) {
  const char *begin = NULL, *end = NULL;
  bool has_banner = false;
  for (const char *line = text->data; *line;) {
    bool defines = false;
    const char *stop = ir_dump_end(line, &defines);
    has_banner |= ir_dump_banner(stop) != NULL;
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
