#include "input/module_comments.h"

#include "format/formats.h"
#include "input/find_commands.h"
#include "input/prose_commands.h"
#include "support/printable.h"
#include "syntax/gpus.h"
#include "syntax/tokens.h"

#include <stddef.h>
#include <string.h>

// Each row gives the label of a comment line, and the string of `struct build_facts` that it holds.
static const struct {
  const char *label;
  size_t offset;
} fields[] = {{" Compiler: ", offsetof(struct build_facts, compiler)},
              {" Toolchain: ", offsetof(struct build_facts, toolchain)},
              {" Front end: ", offsetof(struct build_facts, front_end)},
              {" Library: ", offsetof(struct build_facts, library)},
              {" Built for: ", offsetof(struct build_facts, gpus)},
              {" Source: ", offsetof(struct build_facts, source)},
              {" Not captured: ", offsetof(struct build_facts, why_no_module)},
              {" Printed: ", offsetof(struct build_facts, shown)}};
static const char opening[] = " Collected by amdgpu-reduce";

// lit finds a directive such as "RUN:" anywhere in a line, so the last character of each directive
// is written as one of these escapes.
static const char *const directive_ends[][2] = {{":", "\\x3a"}, {".", "\\x2e"}};

static bool ends_directive(const char *start, const char *at) {
  static const char *const keywords[] = {
      "RUN:", "XFAIL:", "REQUIRES:", "UNSUPPORTED:", "ALLOW_RETRIES:", "DEFINE:", "END."};
  for (size_t i = 0; i < COUNT_OF(keywords); i++) {
    size_t before = strlen(keywords[i]) - 1;
    if ((size_t)(at - start) >= before && starts_with(at - before, keywords[i]))
      return true;
  }
  return false;
}

// A field of many lines repeats its label on each line. The log commands of CI runners are escaped,
// because the file may be printed in a log.
void module_comments_write(const struct build_facts *build, char mark, struct text *text) {
  text_format(text, "%c%s\n", mark, opening);
  for (size_t i = 0; i < COUNT_OF(fields); i++) {
    const char *value = *(char *const *)((const char *)build + fields[i].offset);
    FREED char *safe = printable_in_log(value ? value : "");
    FOR_LINES(line, safe) {
      text_format(text, "%c%s", mark, fields[i].label);
      for (const char *at = line; *at && *at != '\n'; at++)
        text_add(text, ends_directive(line, at) ? directive_ends[*at == '.'][1] : (char[]){*at, 0});
      text_add(text, "\n");
    }
  }
}

static void append_unescaped(struct text *value, const char *line) {
  for (const char *at = line; *at && *at != '\n';) {
    size_t kind = 0;
    while (kind < COUNT_OF(directive_ends) && !starts_with(at, directive_ends[kind][1]))
      kind++;
    bool is_escape = kind < COUNT_OF(directive_ends);
    text_append(value, is_escape ? directive_ends[kind][0] : at, 1);
    at += is_escape ? strlen(directive_ends[kind][1]) : 1;
  }
}

// Sets each fact from the comment lines with its label, joined by newlines, or to NULL if there is
// no such line.
static void read_build(const char *comments, struct build_facts *build) {
  for (size_t i = 0; i < COUNT_OF(fields); i++) {
    struct text value = {0};
    FOR_LINES(line, comments) {
      const char *rest = after_prefix(line + 1, fields[i].label);
      if (rest) {
        text_add(&value, value.length ? "\n" : "");
        append_unescaped(&value, rest);
      }
    }
    *(char **)((char *)build + fields[i].offset) = value.data;
  }
}

bool is_uncaptured_record(const char *text, struct build_facts *build) {
  if (*text != ';' || !starts_with(text + 1, opening) || !strstr(text, "\n; Not captured: "))
    return false;
  read_build(text, build);
  return true;
}

void module_comments_read(const char *text, char mark, struct input *input) {
  const char *end = text;
  while (*end == mark || *end == '\n')
    end = line_after(end);
  FREED char *comments = xstrndup(text, (size_t)(end - text));
  if (strstr(comments, opening))
    read_build(comments, &input->build);
  if (input->commands.count || input->build.toolchain)
    return;
  // The comments are read as prose, without their marks.
  for (char *line = comments; *line; line = (char *)line_after(line))
    memset(line, ' ', strspn(line, (char[]){mark, '\0'}));
  commands_add_standalone(comments, input);
  // A GPU alone is only a last resort, so it is ignored if the module names its own GPU. It is also
  // ignored for MIR, whose command needs more than a GPU.
  bool wants_gpu = !format_of_text(text)->form->is_after_selection &&
                   !strstr(text, "\"target-cpu\"") && !strstr(text, "triple = \"amdgpu");
  if (!input->commands.count && wants_gpu)
    commands_add_from_clang(comments, input);
  bool has_llc = false;
  FOR_ITEMS(command, input->commands)
    has_llc |= command->tool == TOOL_LLC;
  FREED_BY(list_free) struct list gpus = {0};
  if (wants_gpu)
    gpus_add_named_in(comments, &gpus);
  // A command of opt may only say how the file was made, so llc is tried after it.
  FREED char *line = gpus.count ? xformat("llc -mcpu=%s", *gpus.items) : xstrdup("llc");
  if (!has_llc && (gpus.count || input->commands.count))
    commands_add_line(line, input);
  if (input->commands.count)
    input->commands_origin = "a comment";
}
