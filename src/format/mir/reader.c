// Parses the YAML documents of a MIR file into its IR section and its functions.
#include "format/mir/body_reader.h"
#include "format/mir/text.h"
#include "syntax/tokens.h"

#include <string.h>

static bool ends_document(const char *line) {
  return !*line || starts_with(line, "---") || starts_with(line, "...");
}

static bool is_blank(const char *line) {
  line += strspn(line, " ");
  return *line == '\n' || !*line;
}

// Returns the end of a YAML block scalar, which goes on for as long as its lines are indented.
static const char *end_of_scalar(const char *line) {
  while (*line == ' ' || *line == '\n')
    line = line_after(line);
  return line;
}

// Stores the IR section without its trailing blank lines, and without the indentation of its first
// line that is not blank.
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

// Copies one YAML entry with single blanks and without its comment, and returns the line after it.
// An entry spans several lines while a bracket is open.
static const char *join_entry(const char *at, struct text *entry) {
  int depth = 0;
  char quote = 0;
  text_add(entry, "");
  for (; *at && (*at != '\n' || (depth > 0 && !ends_document(at + 1))); at++) {
    bool follows_blank = !entry->length || entry->data[entry->length - 1] == ' ';
    if (!quote && *at == '#' && follows_blank) {
      at = strchrnul(at, '\n') - 1;
    } else if (*at == '\n' || ((*at == ' ' || *at == '\t') && !quote)) {
      text_append(entry, " ", !follows_blank);
    } else {
      depth += quote ? 0 : !!strchr("[{", *at) - !!strchr("]}", *at);
      // A quote opens a string only at the start of a word, or as the second of the two quotes that
      // stand for one.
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

// Splits an entry of the form `head { a: 1, b: 2 }` in place into the key's head and fields.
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

// Returns a YAML scalar without its quotes. Within single quotes, two quotes stand for one. Within
// double quotes, the escapes \xNN, \\ and \" are decoded.
static char *unquoted(const char *scalar) {
  struct text plain = {0};
  size_t is_quoted = *scalar == '\'' || *scalar == '"';
  for (const char *at = scalar + is_quoted; *at && at[is_quoted]; at++) {
    bool is_escape = *scalar == '"' && *at == '\\' && at[2];
    char byte = *(at += is_escape);
    if (is_escape && byte == 'x' && at[2] && at[3]) {
      byte = (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
      at += 2;
    }
    text_append(&plain, &byte, 1);
    at += *scalar == '\'' && starts_with(at, "''") && at[2];
  }
  return text_take(&plain);
}

// Reads the register classes from the `registers:` table, which may be the only place that has
// them.
static void read_classes(struct mir_module *module, struct mir_function *function) {
  const struct mir_key *table = mir_find_key(function, "registers:");
  for (const struct mir_key *key = table ? table + 1 : NULL;
       key && key < function->keys.items + function->keys.count && key->depth; key++) {
    const char *id = mir_key_field(key, "id"), *name = mir_key_field(key, "class");
    if (id && name)
      mir_register_named(function, mir_adopt_string(module, xformat("%%%s", id)))->register_class =
          mir_adopt_string(module, unquoted(name));
  }
}

// Reads one YAML document as a function, unless it is empty. Returns the line that ends it.
static const char *read_function(struct mir_module *module, const char *line) {
  struct mir_function function = {.name = ""};
  char *body = NULL;
  while (!ends_document(line)) {
    struct text entry = {0};
    struct mir_key key = {.indent = strspn(line, " ")};
    line = join_entry(line, &entry);
    key.head = mir_adopt_string(module, entry.data);
    // YAML lets a list's items have the indentation of their key, so the dash counts as one level.
    key.depth = key.indent + starts_with(key.head, "- ");
    if (!key.depth && starts_with(key.head, "body:")) {
      body = mir_adopt_string(module, xstrndup(line, (size_t)(end_of_scalar(line) - line)));
      line = end_of_scalar(line);
    } else if (!key.depth && starts_with(key.head, "name: ")) {
      const char *scalar = key.head + strlen("name: ");
      function.name = mir_adopt_string(module, unquoted(scalar));
      function.escaped_name = *scalar == '"' && strchr(scalar, '\\') ? scalar : NULL;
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

// A document that starts with `--- |` is the IR section, and every other document is a function.
// The first function may lack its `---`.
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
