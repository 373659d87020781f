// Splits IR, as LLVM prints it, into tokens and lines. The text must end with a NUL.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum token_kind {
  TOKEN_END,
  TOKEN_NEWLINE,
  TOKEN_WORD,        // A keyword or a type.
  TOKEN_LABEL,       // A word, number or string with a colon after it.
  TOKEN_NUMBER,      // A number, such as 12, -1.5e+00, f0x3EAAAAAB or +inf.
  TOKEN_STRING,      // A string, including its quotes.
  TOKEN_NAME,        // A local, global or comdat name: %x, @x or $x.
  TOKEN_METADATA,    // Metadata (!x, !12), an attribute group (#12) or a debug record (#dbg_value).
  TOKEN_PUNCTUATION, // Any other single character.
};

struct token {
  enum token_kind kind;
  const char *begin, *end;
};

// Returns the first token at or after `at`, skipping spaces and comments.
struct token token_at(const char *at);
struct token token_after(struct token token);
bool token_is(struct token token, const char *spelling);
// Whether the token is one of these words, each with a space on both sides: " add sub ".
bool token_in(struct token token, const char *words);
// Whether the token is an integer, byte or floating-point type, such as i32, b8 or double.
bool token_is_scalar_type(struct token token);
// Returns the token that closes the bracket `open`.
struct token token_closing(struct token open);
char *token_copy(struct token token);

static inline size_t token_length(struct token token) {
  return (size_t)(token.end - token.begin);
}

static inline bool token_ends_line(struct token token) {
  return token.kind <= TOKEN_NEWLINE;
}

// Returns the start of the line after the one that `at` is in, or the final NUL.
const char *line_after(const char *at);
// Returns the first token between `from` and the end of its line that is one of `words`, which are
// written as for token_in(). Returns the end of the line if there is none.
struct token line_find(const char *from, const char *words);
bool line_has(const char *from, const char *words);

#define FOR_TOKENS(name, text) \
  for (struct token(name) = token_at(text); (name).kind != TOKEN_END; (name) = token_after(name))
#define FOR_LINES(line, text) for (const char *(line) = (text); *(line); (line) = line_after(line))
#define FOR_LINE_TOKENS(name, line) \
  for (struct token(name) = token_at(line); !token_ends_line(name); (name) = token_after(name))
