// An outline holds what can be told about laid-out IR (see layout.h) from its shape alone: its
// lines, names, types and operands. The code knows few keywords, so that it also works for future
// releases. If it guesses wrong, the toolchain refuses the candidate.
#pragma once

#include "support/map.h"
#include "support/memory.h"
#include "syntax/tokens.h"

enum line_kind {
  LINE_HEADER, // Any line that is not recognized counts as a header line too.
  LINE_TYPE,
  LINE_COMDAT,
  LINE_VARIABLE, // An alias counts as a variable.
  LINE_DECLARATION,
  LINE_DEFINITION,
  LINE_LABEL,
  LINE_INSTRUCTION,
  LINE_RECORD, // The line is a debug record, such as #dbg_value.
  LINE_CLOSE,  // The line is the brace that ends a definition.
  LINE_ATTRIBUTES,
  LINE_NAMED_METADATA,
  LINE_NODE, // The line is a numbered metadata node.
};

struct line {
  enum line_kind kind;
  const char *begin, *end;  // The range includes the newline.
  struct token name;        // The line defines this name. Its kind is TOKEN_END if there is none.
  const struct line *close; // This is a definition's closing brace, and NULL for other lines.
};

// An outline borrows the text that it was read from.
struct outline {
  ARRAY(struct line) lines;
  struct map definitions;   // This maps the key of a top-level name to its line's index plus one.
  struct map mentions;      // This maps the key of a symbol to how often the text names it.
  bool has_opaque_pointers; // The text has the type `ptr`.
};

#define FOR_OUTLINE(name, of) FOR_ITEMS(name, (of)->lines)
#define FOR_DEFINITIONS(name, of) \
  FOR_OUTLINE(name, of)           \
    if ((name)->close)
#define FOR_BODY(name, function) \
  for (const struct line *(name) = (function) + 1; (name) < (function)->close; (name)++)

struct outline outline_read(const char *text);
void outline_free(struct outline *outline);
// Returns the top-level line that defines this name, or NULL.
const struct line *outline_find(const struct outline *outline, struct token name);
bool outline_is_used(const struct outline *outline, const struct line *symbol);

// Returns a name's key for the maps. `%x` and the label `x:` have the same key.
uintptr_t name_key(struct token name);

struct line line_read(const char *begin);
// Returns the opcode, which follows any `%x =` and `tail`.
struct token line_opcode(const struct line *instruction);
bool line_is_terminator(const struct line *line);
bool line_defines_kernel(const struct line *line);

// Returns the first type from `token` on, as one token, or the line's end if there is no type.
struct token type_find(struct token token);
// Returns the attribute or keyword at `token` with its arguments as one token, such as `align 4` or
// `"a"="b"`.
struct token attribute_at(struct token token);

struct parameter {
  const char *begin, *end;
  struct token type, name; // The name's kind is TOKEN_END if the parameter has no name.
};
struct parameters {
  struct parameter *items;
  size_t count;
  struct token close; // This parenthesis closes the list.
};
// Returns the parameters of a definition or a declaration.
struct parameters line_parameters(const struct line *function);

// The value and the type are each held as one token, however many tokens they span. The type is the
// one that the instruction spells for the operand.
struct operand {
  struct token value, type;
};
struct operands {
  struct operand *items;
  size_t count;
};
struct operands outline_operands(const struct outline *outline, const struct line *instruction);
