// From the YAML documents of a MIR file to its IR section and its functions.
#include "domain/mir/body_reader.h"
#include "syntax/mir_text.h"
#include "syntax/tokens.h"

#include <string.h>

static bool ends_document(const char *line) {
  return !*line || starts_with(line, "---") || starts_with(line, "...");
}

static bool is_blank(const char *line) {
  line += strspn(line, " ");
  return *line == '\n' || !*line;
}

// A block scalar goes on for as long as its lines are indented.
static const char *end_of_scalar(const char *line) {
  while (*line == ' ' || *line == '\n')
    line = line_after(line);
  return line;
}

static void read_ir(struct mir_module *module, const char *begin, const char *end) {
  size_t indent = 0;
  text_truncate(&module->ir, 0);
  text_add(&module->ir, "");
  for (const char *line = begin; line < end; line = line_after(line)) {
    size_t blanks = strspn(line, " ");
    indent = indent || is_blank(line) ? indent : blanks;
    const char *start = line + (blanks < indent || is_blank(line) ? blanks : indent);
    text_format(&module->ir, "%.*s\n", (int)strcspn(start, "\n"), start);
  }
  while (module->ir.length > 1 && ends_with(module->ir.data + module->ir.length - 2, "\n\n"))
    text_truncate(&module->ir, module->ir.length - 1);
}

// One entry with single blanks, and without its comment. Brackets may hold it open over several
// lines; returns the next.
static const char *join_entry(const char *at, struct text *entry) {
  int depth = 0;
  char quote = 0;
  text_add(entry, "");
  for (; *at && (*at != '\n' || (depth > 0 && !ends_document(at + 1))); at++) {
    bool follows_blank = !entry->length || entry->data[entry->length - 1] == ' ';
    if (!quote && *at == '#' && follows_blank) {
      at = strchrnul(at, '\n') - 1;
    } else if (*at == '\n' || (*at == ' ' && !quote)) {
      text_append(entry, " ", !follows_blank);
    } else {
      depth += quote ? 0 : !!strchr("[{", *at) - !!strchr("]}", *at);
      if (*at == quote)
        quote = 0;
      else if (!quote && strchr("'\"", *at) && (follows_blank || at[-1] == *at))
        quote = *at;
      text_append(entry, at, 1);
    }
  }
  if (ends_with(entry->data, " "))
    text_truncate(entry, entry->length - 1);
  return line_after(at);
}

static void split_fields(struct mir_key *key, char *entry) {
  char *open = (char *)mir_text_find(entry, "{");
  key->has_fields = *open == '{' && ends_with(open, "}");
  if (!key->has_fields)
    return;
  open[strlen(open) - 1] = '\0';
  *open = '\0';
  for (char *rest = open + 1, *field; (field = mir_next_item(&rest));)
    ARRAY_PUSH(key->fields, field);
}

static char *unquoted(const char *scalar) {
  struct text plain = {0};
  size_t is_quoted = *scalar == '\'' || *scalar == '"';
  for (const char *at = scalar + is_quoted; *at && at[is_quoted]; at++) {
    text_append(&plain, at, 1);
    at += *scalar == '\'' && starts_with(at, "''") && at[2];
  }
  return text_take(&plain);
}

// The table of registers may be all that gives their classes.
static void read_classes(struct mir_module *module, struct mir_function *function) {
  const struct mir_key *table = mir_find_key(function, "registers:");
  for (const struct mir_key *key = table ? table + 1 : NULL;
       key && key < function->keys.items + function->keys.count && key->depth; key++) {
    const char *id = mir_key_field(key, "id"), *name = mir_key_field(key, "class");
    if (id && name)
      mir_register_named(function, mir_keep(module, xformat("%%%s", id)))->register_class =
          mir_keep(module, unquoted(name));
  }
}

static const char *read_function(struct mir_module *module, const char *line) {
  struct mir_function function = {.name = ""};
  char *body = NULL;
  while (!ends_document(line)) {
    struct text entry = {0};
    struct mir_key key = {.indent = strspn(line, " ")};
    line = join_entry(line, &entry);
    key.head = mir_keep(module, entry.data);
    key.depth = key.indent + starts_with(key.head, "- ");
    if (!key.depth && starts_with(key.head, "body:")) {
      body = mir_keep(module, xstrndup(line, (size_t)(end_of_scalar(line) - line)));
      line = end_of_scalar(line);
    } else if (!key.depth && starts_with(key.head, "name: ")) {
      function.name = mir_keep(module, unquoted(key.head + strlen("name: ")));
    } else if (*key.head) {
      split_fields(&key, entry.data);
      if (function.keys.count && function.keys.items[function.keys.count - 1].depth < key.depth)
        function.keys.items[function.keys.count - 1].has_members = true;
      ARRAY_PUSH(function.keys, key);
    }
  }
  if (!body && !*function.name && !function.keys.count)
    return line;
  read_classes(module, &function);
  if (body)
    mir_read_body(module, &function, body);
  ARRAY_PUSH(module->functions, function);
  return line;
}

struct mir_module mir_read(const char *text) {
  struct mir_module module = {0};
  for (const char *line = read_function(&module, text); *line;) {
    const char *next = line_after(line);
    if (starts_with(line, "---") && line[strspn(line, "- ")] == '|') {
      read_ir(&module, next, end_of_scalar(next));
      next = end_of_scalar(next);
    }
    line = read_function(&module, next);
  }
  return module;
}
