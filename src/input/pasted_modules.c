#include "input/pasted_modules.h"

#include "support/text.h"
#include "syntax/ir_dump.h"
#include "syntax/tokens.h"

#include <ctype.h>
#include <string.h>

// A log of -print-after-all has hundreds of modules. Its last ones and its first are kept.
enum { MAX_MODULES = 64, MAX_PREFIXES = 4, MAX_PREFIX_BYTES = 120 };

static bool have_same_lines(const char *one, const char *other) {
  for (;; one++, other++) {
    one += strspn(one, " \n");
    other += strspn(other, " \n");
    if (*one != *other || !*one)
      return *one == *other;
  }
}

void pasted_module_add(const char *text, const char *start, char *module, struct list *modules) {
  bool is_wanted = modules->count < MAX_MODULES;
  FOR_ITEMS(known, *modules)
    is_wanted = is_wanted && !have_same_lines(*known, module);
  struct text numbered = {0};
  for (const char *at = text; is_wanted && at < start; at++)
    text_append(&numbered, "\n", *at == '\n');
  if (is_wanted) {
    text_add(&numbered, module);
    list_adopt(modules, numbered.data);
  }
  free(module);
}

// Returns the prefix with each digit as 0, as time stamps differ from line to line, and with the
// plus of a diff as the space of its other lines.
static char *shape_of(const char *prefix, size_t length) {
  char *shape = xstrndup(prefix, length);
  for (char *at = shape; *at; at++)
    *at = (char)(isdigit((unsigned char)*at) ? '0' : *at == '+' ? ' ' : *at);
  return shape;
}

// Returns the shapes of what stands before the definitions of functions.
static struct list find_prefixes(const char *text) {
  struct list shapes = {0};
  FOR_LINES(line, text) {
    size_t length = strcspn(line, "\n");
    const char *keyword = memmem(line, length, "define ", strlen("define "));
    size_t before = keyword ? (size_t)(keyword - line) : 0;
    // A definition that is commented out, or that a diff removes, is no part of a module.
    if (keyword && before <= MAX_PREFIX_BYTES && shapes.count < MAX_PREFIXES &&
        memchr(keyword, '@', length - before) && !memchr(line, ';', before) && *line != '-')
      list_adopt_once(&shapes, shape_of(line, before));
  }
  return shapes;
}

// Returns the text with the prefix taken off each line. A line without the prefix becomes one that
// is no IR, unless it is blank or is one that a diff removes.
static char *without_prefix(const char *text, const char *shape) {
  struct text view = {0};
  size_t prefix_length = strlen(shape);
  bool is_diff = strcmp(shape, " ") == 0;
  FOR_LINES(line, text) {
    size_t length = strcspn(line, "\n"), shared = length < prefix_length ? length : prefix_length;
    FREED char *start = shape_of(line, shared);
    if (strncmp(start, shape, shared) == 0 && !starts_with(line, "+++"))
      text_append(&view, line + shared, length - shared);
    else if (!is_diff || *line != '-')
      text_add(&view, "-");
    text_add(&view, "\n");
  }
  return text_take(&view);
}

struct run {
  const char *begin, *end;
};

// Adds the runs of IR, the last one first, as a log's last module is the nearest to its failure.
static void add_runs(const char *view, struct list *modules) {
  FREED_ITEMS ARRAY(struct run) runs = {0};
  for (const char *line = view; *line;) {
    bool defines = false;
    const char *end = ir_dump_end(line, &defines);
    if (defines)
      ARRAY_PUSH(runs, (struct run){line, end});
    line = line_after(end);
  }
  for (size_t i = runs.count; i--;) {
    const struct run *run = &runs.items[i];
    if (!i || runs.count - i < MAX_MODULES)
      pasted_module_add(view, run->begin, xstrndup(run->begin, (size_t)(run->end - run->begin)),
                        modules);
  }
}

void pasted_modules_add(const char *text, struct list *modules) {
  FREED_BY(list_free) struct list shapes = find_prefixes(text);
  FOR_ITEMS(shape, shapes) {
    FREED char *view = **shape ? without_prefix(text, *shape) : NULL;
    add_runs(view ? view : text, modules);
  }
}
