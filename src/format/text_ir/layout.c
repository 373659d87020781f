#include "format/text_ir/layout.h"

#include "format/text_ir/outline.h"
#include "support/memory.h"
#include "syntax/definition.h"

#include <ctype.h>
#include <string.h>

struct writer {
  struct text text;
  char *stem;           // This prefix makes a number into a name: %12 becomes %n12.
  unsigned next_number; // LLVM would give this number to the next unnamed value.
  // This is set where a block starts, as an unlabelled block takes a number too.
  bool needs_label;
  // Globals keep their numbers if a kernel has one, as LLVM treats a kernel without a name
  // differently, or if a global is called `@""`, which takes the next number.
  bool keeps_global_numbers;
  enum line_kind last_kind;
};

// Returns the next token, past C-style comments and white space such as carriage returns.
static struct token significant_token(const char *at) {
  for (;;) {
    struct token token = token_at(at);
    const char *comment_end = starts_with(token.begin, "/*") ? strstr(token.begin + 2, "*/") : NULL;
    if (!comment_end && (token.kind != TOKEN_PUNCTUATION || !isspace((unsigned char)*token.begin)))
      return token;
    at = comment_end ? comment_end + strlen("*/") : token.end;
  }
}

static struct token past_newlines(struct token token) {
  while (token.kind == TOKEN_NEWLINE)
    token = significant_token(token.end);
  return token;
}

// Whether a statement goes on after a newline that stands between these two tokens.
static bool continues_line(struct token last, struct token next) {
  return token_in(last, " , = ") || next.kind == TOKEN_STRING ||
         token_in(next, " , [ ( { to unwind catch cleanup filter ");
}

static void append_token(struct text *line, struct token token) {
  for (const char *at = token.begin, *end; at < token.end; at = end + 1) {
    end = memchr(at, '\n', (size_t)(token.end - at)); // Only a string can hold a newline.
    text_append(line, at, (size_t)((end ? end : token.end) - at));
    if (!end)
      return;
    text_add(line, "\\0A");
  }
}

enum place { AT_TOP, IN_BODY };

// Copies the statement that starts at `token` to one line, and returns what follows it.
static struct token join_statement(struct token token, enum place place, struct text *line) {
  bool is_definition = token_is(token, "define"), has_name = false;
  struct token last = {TOKEN_END, token.begin, token.begin};
  for (int depth = 0; token.kind != TOKEN_END; last = token, token = significant_token(token.end)) {
    // A newline ends a statement, except within brackets or before the `{` of a definition.
    if (token.kind == TOKEN_NEWLINE && !depth && !is_definition &&
        !continues_line(last, past_newlines(token)))
      break;
    token = past_newlines(token);
    // In a body, several statements may share a line.
    bool starts_another = token_is(token, "}") ||
                          (*token.begin == '%' && token_is(significant_token(token.end), "="));
    if (token.kind == TOKEN_END || (place == IN_BODY && line->length && !depth && starts_another))
      break;
    // An edit that removes an item of a list leaves its comma behind.
    bool is_stray_comma =
        token_is(token, ",") && (strchr("({,", line->length ? line->data[line->length - 1] : ',') ||
                                 token_in(past_newlines(significant_token(token.end)), " ) } , "));
    if (is_stray_comma)
      continue;
    if (line->length && token.begin != last.end && !token_in(token, " , ) ") &&
        line->data[line->length - 1] != '(')
      text_add(line, " ");
    append_token(line, token);
    has_name |= *token.begin == '@';
    // A definition's first line ends at the `{` of its body. A label and a closing brace each stand
    // alone.
    if ((is_definition && has_name && !depth && token_is(token, "{") && !token_is(last, "!")) ||
        (place == IN_BODY && last.kind == TOKEN_END &&
         (token.kind == TOKEN_LABEL || token_is(token, "}"))))
      return significant_token(token.end);
    if (token.kind == TOKEN_PUNCTUATION)
      depth += token_in(token, " ( [ { < ") - (depth && token_in(token, " ) ] } > "));
  }
  return token;
}

static bool is_numbered(struct token name) {
  const char *digits = name.begin + (name.kind == TOKEN_NAME);
  return isdigit((unsigned char)*digits) &&
         digits + strspn(digits, "0123456789") == name.end - (name.kind == TOKEN_LABEL);
}

// Copies up to `end`, with the stem before each number that is a name.
static void write_renamed(struct writer *writer, const char *begin, const char *end) {
  for (struct token token = token_at(begin); token.begin < end; token = token_after(token)) {
    if ((token.kind == TOKEN_NAME || token.kind == TOKEN_LABEL) && is_numbered(token) &&
        *token.begin != '$' && (*token.begin != '@' || !writer->keeps_global_numbers)) {
      const char *digits = token.begin + (token.kind == TOKEN_NAME);
      text_append(&writer->text, begin, (size_t)(digits - begin));
      text_add(&writer->text, writer->stem);
      begin = digits;
    }
  }
  text_append(&writer->text, begin, (size_t)(end - begin));
}

// Continues the numbering of unnamed values after `name`, if that is a number.
static void track_number(struct writer *writer, struct token name) {
  if (is_numbered(name))
    writer->next_number = (unsigned)strtoul(name.begin + (name.kind == TOKEN_NAME), NULL, 10) + 1;
}

// Writes a `define` line, and names its unnamed parameters.
static void write_definition(struct writer *writer, const struct line *line) {
  const char *rest = line->begin;
  FREED_ITEMS struct parameters parameters = line_parameters(line);
  writer->next_number = 0;
  FOR_ITEMS(at, parameters) {
    if (at->name.kind == TOKEN_NAME) {
      track_number(writer, at->name);
    } else if (*at->begin != '.') {
      write_renamed(writer, rest, at->end);
      text_format(&writer->text, " %%%s%u", writer->stem, writer->next_number++);
      rest = at->end;
    }
  }
  write_renamed(writer, rest, line->end);
  writer->needs_label = true;
}

static bool has_result(const struct line *line) {
  struct token opcode = line_opcode(line);
  if (token_in(opcode, " call invoke callbr "))
    return !token_is(type_find(token_after(opcode)), "void");
  return !line_is_terminator(line) && !token_in(opcode, " store fence ");
}

// Writes an instruction, and spells out the label and the result that LLVM would have numbered
// implicitly.
static void write_instruction(struct writer *writer, const struct line *line) {
  if (writer->needs_label)
    text_format(&writer->text, "%s%s%u:\n", writer->last_kind == LINE_DEFINITION ? "" : "\n",
                writer->stem, writer->next_number++);
  writer->needs_label = line_is_terminator(line);
  text_add(&writer->text, "  ");
  if (line->name.kind == TOKEN_NAME)
    track_number(writer, line->name);
  else if (line->kind == LINE_INSTRUCTION && has_result(line))
    text_format(&writer->text, "%%%s%u = ", writer->stem, writer->next_number++);
  write_renamed(writer, token_at(line->begin).begin, line->end);
}

static void write_line(struct writer *writer, const struct line *line) {
  bool is_code = line->kind == LINE_INSTRUCTION || line->kind == LINE_RECORD;
  // As in LLVM's print, a blank line separates blocks, and top-level lines of different kinds.
  bool stands_apart = line->kind == LINE_LABEL
                          ? writer->last_kind != LINE_DEFINITION
                          : !is_code && line->kind != LINE_CLOSE && line->kind != writer->last_kind;
  if (stands_apart && writer->text.length)
    text_add(&writer->text, "\n");
  if (line->kind == LINE_LABEL) {
    track_number(writer, line->name);
    writer->needs_label = false;
  }
  if (line->kind == LINE_DEFINITION)
    write_definition(writer, line);
  else if (is_code)
    write_instruction(writer, line);
  else
    write_renamed(writer, line->begin, line->end);
  writer->last_kind = line->kind;
}

// Whether one of the user's names starts with the stem and a digit, so that a new name could clash
// with it.
static bool has_numbered_name(const char *text, const char *stem) {
  for (const char *at = text; (at = strpbrk(at, "%@\n")); at++) {
    const char *digits = after_prefix(at + 1, stem);
    if (digits && isdigit((unsigned char)*digits))
      return true;
  }
  return false;
}

char *layout_number_prefix(const char *text) {
  char *stem = xstrdup("n");
  while (has_numbered_name(text, stem))
    replace_string(&stem, xformat("%s.", stem));
  return stem;
}

struct text layout_module(const char *text) {
  struct writer writer = {.stem = layout_number_prefix(text),
                          .keeps_global_numbers = strstr(text, "@\"\"")};
  FOR_LINES(line, text)
    writer.keeps_global_numbers |= starts_with(line, "define ") &&
                                   line_has(line, " amdgpu_kernel ") &&
                                   is_numbered(definition_name(line));
  FREED_BY(text_free) struct text joined = {0}, statement = {0};
  enum place place = AT_TOP;
  text_add(&writer.text, "");
  for (struct token token = significant_token(text);
       (token = past_newlines(token)).kind != TOKEN_END;) {
    text_truncate(&statement, 0);
    token = join_statement(token, place, &statement);
    struct token first = token_at(statement.length ? statement.data : "");
    // Drop use-list orders, as an edit would make them invalid.
    if (first.kind == TOKEN_END || starts_with(first.begin, "uselistorder"))
      continue;
    // The statement is indented first, because line_read() knows an instruction by its indentation.
    text_truncate(&joined, 0);
    text_format(&joined, "%s%s\n",
                place == IN_BODY && first.kind != TOKEN_LABEL && *first.begin != '}' ? "  " : "",
                statement.data);
    struct line line = line_read(joined.data);
    write_line(&writer, &line);
    place = line.kind == LINE_DEFINITION ? IN_BODY : line.kind == LINE_CLOSE ? AT_TOP : place;
  }
  free(writer.stem);
  return writer.text;
}
