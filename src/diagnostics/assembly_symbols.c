#include "diagnostics/assembly_symbols.h"

#include "support/text.h"
#include "syntax/tokens.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { UNKNOWN = -1, MAX_DEPTH = 200 };

// The map of values holds each value plus this offset, as it returns 0 for an absent key.
enum { VALUE_OFFSET = 2 };

static size_t symbol_length(const char *at) {
  return *at == '"' ? 1 + strcspn(at + 1, "\"\n") + 1 : strspn(at, WORD_CHARACTERS ".$");
}

static uintptr_t key_at(const char *at) {
  return hash_bytes(at, strnlen(at, symbol_length(at))) | 1;
}

static void index_definitions(struct assembly_symbols *symbols) {
  FOR_LINES(line, symbols->assembly) {
    const char *name = after_prefix(line, "\t.set "),
               *value = name ? after_prefix(name + strnlen(name, symbol_length(name)), ", ") : NULL;
    if (value)
      map_put_word(&symbols->definitions, key_at(name), (uintptr_t)value);
  }
}

static long evaluate_sum(struct assembly_symbols *symbols, const char **at, int depth);

// NOLINTNEXTLINE(misc-no-recursion)
static long evaluate_symbol(struct assembly_symbols *symbols, uintptr_t key, int depth) {
  if (!symbols->definitions.count)
    index_definitions(symbols);
  const char *definition = map_get_word_as_pointer(&symbols->definitions, key);
  if (!map_get_word(&symbols->values, key))
    map_put_word(
        &symbols->values, key,
        (uintptr_t)((definition ? evaluate_sum(symbols, &definition, depth + 1) : UNKNOWN) +
                    VALUE_OFFSET));
  return (long)map_get_word(&symbols->values, key) - VALUE_OFFSET;
}

// NOLINTNEXTLINE(misc-no-recursion)
static long evaluate_term(struct assembly_symbols *symbols, const char **at, int depth) {
  const char *start = *at;
  *at += strnlen(start, symbol_length(start));
  if (isdigit((unsigned char)*start))
    return (int)strtol(start, NULL, 10);
  if (**at != '(')
    return evaluate_symbol(symbols, key_at(start), depth);
  // A parenthesis without a function counts as the maximum of one value.
  bool is_known = *at == start || starts_with(start, "max(");
  long most = 0;
  for (const char *separator = "("; starts_with(*at, separator); separator = ", ") {
    *at += strlen(separator);
    long value = evaluate_sum(symbols, at, depth + 1);
    is_known &= value >= 0;
    most = value > most ? value : most;
  }
  *at += **at == ')';
  return is_known ? most : UNKNOWN;
}

// NOLINTNEXTLINE(misc-no-recursion)
static long evaluate_sum(struct assembly_symbols *symbols, const char **at, int depth) {
  long sum = depth < MAX_DEPTH ? evaluate_term(symbols, at, depth) : UNKNOWN;
  while (depth < MAX_DEPTH && **at == '+') {
    ++*at;
    long term = evaluate_term(symbols, at, depth);
    sum = sum < 0 || term < 0 ? UNKNOWN : sum + term;
  }
  return strchr(",) \n", **at) ? sum : UNKNOWN;
}

long assembly_evaluate(struct assembly_symbols *symbols, const char **at) {
  return evaluate_sum(symbols, at, 0);
}

void assembly_symbols_free(struct assembly_symbols *symbols) {
  map_free(&symbols->definitions);
  map_free(&symbols->values);
}
