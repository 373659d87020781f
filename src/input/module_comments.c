#include "input/module_comments.h"

#include "input/find_commands.h"
#include "support/printable.h"
#include "syntax/tokens.h"

#include <ctype.h>
#include <stddef.h>
#include <string.h>

static const struct {
  const char *lead;
  size_t offset;
} fields[] = {{" Compiler: ", offsetof(struct build_facts, compiler)},
              {" Toolchain: ", offsetof(struct build_facts, toolchain)},
              {" Built for: ", offsetof(struct build_facts, gpus)},
              {" Printed: ", offsetof(struct build_facts, shown)}};
static const char opening[] = " Collected by amdgpu-reduce\n";

// A field of many lines repeats its lead.
void module_comments_write(const struct build_facts *build, char mark, struct text *text) {
  text_format(text, "%c%s", mark, opening);
  for (size_t i = 0; i < COUNT_OF(fields); i++) {
    const char *value = *(char *const *)((const char *)build + fields[i].offset);
    FREED char *safe = printable(value ? value : "");
    FOR_LINES(line, safe)
      text_format(text, "%c%s%.*s\n", mark, fields[i].lead, (int)strcspn(line, "\n"), line);
  }
}

static void read_build(const char *comments, struct build_facts *build) {
  for (size_t i = 0; i < COUNT_OF(fields); i++) {
    struct text value = {0};
    FOR_LINES(line, comments) {
      const char *rest = after_prefix(line + 1, fields[i].lead);
      if (rest)
        text_format(&value, "%s%.*s", value.length ? "\n" : "", (int)strcspn(rest, "\n"), rest);
    }
    *(char **)((char *)build + fields[i].offset) = value.data;
  }
}

// gfx942, gfx90a, gfx1100.
static char *gpu_named_in(const char *comments) {
  for (const char *at = comments; (at = strstr(at, "gfx")); at++) {
    size_t length = strlen("gfx") + strspn(at + strlen("gfx"), "0123456789abcdef");
    if (length >= strlen("gfx900") && length <= strlen("gfx1100") &&
        !isalnum((unsigned char)at[length]))
      return xstrndup(at, length);
  }
  return NULL;
}

void module_comments_read(const char *text, char mark, struct input *input) {
  const char *end = text;
  while (*end == mark || *end == '\n')
    end = line_after(end);
  FREED char *comments = xstrndup(text, (size_t)(end - text));
  if (strstr(comments, opening))
    read_build(comments, &input->build);
  bool names_own = // MIR needs more of a command than a GPU
      input->commands.count || mark == '#' || strstr(text, "\"target-cpu\"") ||
      strstr(text, "triple = \"amdgpu");
  FREED char *gpu = names_own ? NULL : gpu_named_in(comments),
             *line = gpu ? xformat("llc -mcpu=%s", gpu) : NULL;
  if (gpu && commands_add_line(line, input))
    input->commands_origin = "a comment";
}
