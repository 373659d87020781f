// What can be told of laid-out IR from its shape alone: lines, names, types and operands. It knows
// few keywords, so that it holds for releases to come; the compiler refuses what it gets wrong.
#pragma once

#include "support/map.h"
#include "support/memory.h"
#include "syntax/tokens.h"

enum line_kind {
  LINE_HEADER, // also what is not known
  LINE_TYPE,
  LINE_COMDAT,
  LINE_VARIABLE, // or an alias
  LINE_DECLARATION,
  LINE_DEFINITION,
  LINE_LABEL,
  LINE_INSTRUCTION,
  LINE_RECORD, // #dbg_value
  LINE_CLOSE,
  LINE_ATTRIBUTES,
  LINE_NAMED_METADATA,
  LINE_NODE,
};

struct line {
  enum line_kind kind;
  const char *begin, *end;  // with its newline
  struct token name;        // that it defines; else of TOKEN_END
  const struct line *close; // of a definition
};

// It borrows its text.
struct outline {
  ARRAY(struct line) lines;
  struct map definitions; // from the key of a name at the top level to its line
  struct map mentions;    // from the key of a symbol to how often it stands in the text
};

#define FOR_OUTLINE(name, of) FOR_ITEMS(name, (of)->lines)
#define FOR_DEFINITIONS(name, of) \
  FOR_OUTLINE(name, of)           \
    if ((name)->close)
#define FOR_BODY(name, function) \
  for (const struct line *(name) = (function) + 1; (name) < (function)->close; (name)++)

struct outline outline_read(const char *text);
void outline_free(struct outline *outline);
// The line at the top level that defines this name, or NULL.
const struct line *outline_find(const struct outline *outline, struct token name);
bool outline_is_used(const struct outline *outline, const struct line *symbol);

// The same for `%x` and `x:`.
uintptr_t name_key(struct token name);

struct line line_read(const char *begin);
// Past `%x =` and `tail`.
struct token line_opcode(const struct line *instruction);
bool line_is_terminator(const struct line *line);
bool line_defines_kernel(const struct line *line);

// The first type from `token` on, as one token; or the line's end.
struct token type_find(struct token token);
// The attribute or keyword at `token` with its arguments, as one token: `align 4`, `"a"="b"`.
struct token attribute_at(struct token token);

struct parameter {
  const char *begin, *end;
  struct token type, name; // the name is of TOKEN_END if there is none
};
struct parameters {
  struct parameter *items;
  size_t count;
  struct token close; // the bracket
};
// Of a definition or a declaration.
struct parameters line_parameters(const struct line *function);

// Each is one token, however many it spans. The type is that which the instruction gives it.
struct operand {
  struct token value, type;
};
struct operands {
  struct operand *items;
  size_t count;
};
struct operands outline_operands(const struct outline *outline, const struct line *instruction);
