#include "format/text_ir/outline.h"

#include "support/text.h"

#include <ctype.h>
#include <string.h>

uintptr_t name_key(struct token name) {
  // The low byte is the sigil, so %x and @x differ and no key is zero, which a map forbids.
  bool is_label = name.kind == TOKEN_LABEL;
  if (name.kind == TOKEN_END)
    return 1;
  return (hash_bytes(name.begin + !is_label, token_length(name) - 1) << 8 |
          (unsigned char)(is_label ? '%' : *name.begin));
}

static enum line_kind kind_of(const char *begin, struct token first) {
  if (*begin == ' ')
    return *first.begin == '#' ? LINE_RECORD : LINE_INSTRUCTION;
  if (first.kind == TOKEN_LABEL)
    return LINE_LABEL;
  if (first.kind == TOKEN_NAME)
    return *begin == '%' ? LINE_TYPE : *begin == '$' ? LINE_COMDAT : LINE_VARIABLE;
  if (*begin == '!')
    return isdigit((unsigned char)begin[1]) ? LINE_NODE : LINE_NAMED_METADATA;
  return token_is(first, "define")       ? LINE_DEFINITION
         : token_is(first, "declare")    ? LINE_DECLARATION
         : token_is(first, "attributes") ? LINE_ATTRIBUTES
         : *begin == '}'                 ? LINE_CLOSE
                                         : LINE_HEADER;
}

struct line line_read(const char *begin) {
  struct token name = token_at(begin);
  struct line line = {.kind = kind_of(begin, name),
                      .begin = begin,
                      .end = line_after(begin),
                      .name = {TOKEN_END, begin, begin}};
  if (line.kind == LINE_ATTRIBUTES)
    name = token_after(name);
  while ((line.kind == LINE_DEFINITION || line.kind == LINE_DECLARATION) &&
         !token_ends_line(name) && *name.begin != '@')
    name = token_after(name);
  if (line.kind != LINE_RECORD &&
      (name.kind == TOKEN_NAME || name.kind == TOKEN_LABEL || name.kind == TOKEN_METADATA))
    line.name = name;
  return line;
}

struct outline outline_read(const char *text) {
  struct outline outline = {0};
  FOR_LINES(begin, text)
    if (*begin != '\n')
      ARRAY_PUSH(outline.lines, line_read(begin));
  // The lines are linked only now, as the array may move while it grows.
  struct line *function = NULL;
  FOR_ITEMS(line, outline.lines) {
    if (!function && line->name.kind != TOKEN_END)
      map_put_word(&outline.definitions, name_key(line->name),
                   (size_t)(line - outline.lines.items) + 1);
    if (function && line->kind == LINE_CLOSE)
      function->close = line;
    function = line->kind == LINE_DEFINITION ? line : line->kind == LINE_CLOSE ? NULL : function;
  }
  for (const char *at = text; (at = strchr(at, '@')); at++) {
    uintptr_t key = name_key(token_at(at));
    map_put_word(&outline.mentions, key, map_get_word(&outline.mentions, key) + 1);
  }
  for (struct token token = token_at(text); token.kind != TOKEN_END && !outline.has_opaque_pointers;
       token = token_after(token))
    outline.has_opaque_pointers = token_is(token, "ptr");
  return outline;
}

void outline_free(struct outline *outline) {
  free(outline->lines.items);
  map_free(&outline->definitions);
  map_free(&outline->mentions);
  *outline = (struct outline){0};
}

const struct line *outline_find(const struct outline *outline, struct token name) {
  size_t number = map_get_word(&outline->definitions, name_key(name));
  return number ? &outline->lines.items[number - 1] : NULL;
}

bool outline_is_used(const struct outline *outline, const struct line *symbol) {
  // The symbol's own definition is one mention.
  return map_get_word(&outline->mentions, name_key(symbol->name)) > 1;
}

struct token line_opcode(const struct line *instruction) {
  struct token opcode = token_at(instruction->begin);
  if (opcode.kind == TOKEN_NAME)
    opcode = token_after(token_after(opcode));
  return token_in(opcode, " tail musttail notail ") ? token_after(opcode) : opcode;
}

bool line_is_terminator(const struct line *line) {
  return line->kind == LINE_INSTRUCTION &&
         token_in(line_opcode(line), " ret br switch unreachable invoke callbr indirectbr resume "
                                     "catchswitch catchret cleanupret ");
}

// Returns one token that spans from `first` to `last`.
static struct token token_span(struct token first, struct token last) {
  first.end = last.end;
  return first;
}

// Returns the type that starts at `first`, or a TOKEN_END if none does. Any `%name` passes for a
// type.
static struct token type_at(struct token first) {
  struct token next = token_after(first), last = first;
  bool is_sequence =
      token_in(first, " < [ ") &&
      (token_is(next, "vscale") || (next.kind == TOKEN_NUMBER && token_is(token_after(next), "x")));
  if (is_sequence || token_is(first, "{") || (token_is(first, "<") && token_is(next, "{")))
    last = token_closing(first);
  else if (token_is(first, "target"))
    last = token_closing(next);
  else if (*first.begin != '%' && !token_is_scalar_type(first) &&
           !token_in(first, " ptr void label token metadata "))
    return (struct token){TOKEN_END, first.begin, first.begin};
  // Take in an address space, and the `*` of a typed pointer from an older release.
  for (;;) {
    next = token_after(last);
    if (token_is(next, "addrspace"))
      last = token_closing(token_after(next));
    else if (token_is(next, "*"))
      last = next;
    else if (token_is(next, "(") && token_in(token_after(token_closing(next)), " * addrspace "))
      last = token_closing(next);
    else
      return token_span(first, last);
  }
}

struct token attribute_at(struct token token) {
  struct token next = token_after(token);
  if (token_is(next, "(") && token.kind == TOKEN_WORD)
    return token_span(token, token_closing(next));
  if (token_is(next, "="))
    return token_span(token, token_after(next));
  return token_in(token, " align cc section partition gc ") ? token_span(token, next) : token;
}

struct token type_find(struct token token) {
  for (; !token_ends_line(token); token = token_after(attribute_at(token))) {
    struct token type = type_at(token);
    if (type.kind != TOKEN_END)
      return type;
  }
  return token;
}

struct parameters line_parameters(const struct line *function) {
  struct parameters parameters = {0};
  struct token token = token_after(token_after(function->name));
  while (!token_ends_line(token) && !token_is(token, ")")) {
    struct token type = type_at(token), last = type.kind == TOKEN_END ? token : type,
                 none = {TOKEN_END, "", ""};
    // The attributes follow the type, and the name, if there is one, comes last.
    struct parameter parameter = {token.begin, .type = last, .name = none};
    for (token = token_after(last); !token_ends_line(token) && !token_in(token, " , ) ");
         token = token_after(last)) {
      last = attribute_at(token);
      parameter.name = *token.begin == '%' ? token : none;
    }
    parameter.end = last.end;
    ARRAY_PUSH(parameters, parameter);
    token = token_is(token, ",") ? token_after(token) : token;
  }
  parameters.close = token;
  return parameters;
}

// Returns the value that starts at `token`, or a TOKEN_END if the token is a keyword or a sign.
static struct token value_at(struct token token) {
  static const char expressions[] = " splat getelementptr addrspacecast bitcast inttoptr ptrtoint ";
  if (token_in(token, " < [ { "))
    return token_span(token, token_closing(token));
  if (token_in(token, expressions))
    return token_span(token, token_closing(line_find(token.end, " ( ")));
  if (token.kind == TOKEN_NAME || token.kind == TOKEN_NUMBER ||
      token_in(token, " true false null undef poison zeroinitializer "))
    return token;
  return (struct token){TOKEN_END, token.begin, token.begin};
}

// An operand without a type of its own has the preceding type, as in `add i32 %a, %b` and in a phi.
struct operands outline_operands(const struct outline *outline, const struct line *instruction) {
  static const char pointer[] = "ptr";
  struct operands operands = {0};
  struct token opcode = line_opcode(instruction), type = {TOKEN_END, "", ""};
  struct token previous = opcode;
  bool expects_type = true, is_phi = token_is(opcode, "phi");
  for (struct token token = token_after(opcode); !token_ends_line(token);
       token = token_after(token)) {
    // A `%name` is a type only if the module defines it at the top level.
    bool may_be_type = expects_type && (*token.begin != '%' || outline_find(outline, token));
    struct token spelled_type = may_be_type ? type_at(token) : (struct token){0},
                 value = value_at(token);
    // Square brackets that are no array constant hold a phi's incoming values, a switch's cases or
    // operand bundles.
    bool is_array = is_phi ? token_is(previous, "[") : !expects_type;
    previous = token;
    if (spelled_type.kind != TOKEN_END) {
      type = token = spelled_type;
      expects_type = false;
    } else if (value.kind != TOKEN_END && (is_array || !token_is(token, "["))) {
      token = value;
      // The type before a callee is that of the call's result; the callee itself is a pointer.
      bool is_callee = value.kind == TOKEN_NAME && token_is(token_after(value), "(");
      ARRAY_PUSH(operands, (struct operand){value, is_callee ? token_at(pointer) : type});
      expects_type = true;
    } else {
      token = attribute_at(token);
      expects_type |= token_in(token, " , ( to ");
    }
  }
  return operands;
}

bool line_defines_kernel(const struct line *line) {
  return line->kind == LINE_DEFINITION && line_has(line->begin, " amdgpu_kernel spir_kernel ");
}
