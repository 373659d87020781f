#include "syntax/operations.h"

#include "support/map.h"
#include "support/text.h"
#include "syntax/tokens.h"

#include <ctype.h>
#include <string.h>

// A line that starts with one of these words has no operation. The first few words occur in any
// function, and the others start the continuation lines of an instruction.
static const char ignored_opcodes[] =
    " ret br unreachable uselistorder to catch cleanup filter unwind ";

// Adds each distinct scalar type, vector type and address space in the rest of the line.
static void add_types(struct list *words, struct token token) {
  for (; !token_ends_line(token); token = token_after(token)) {
    struct token first = token, next = token_after(token);
    bool is_vector = token_is(token, "<") && next.kind == TOKEN_NUMBER;
    // Skip the types inside attributes and constant expressions, which come and go in a reduction.
    if (is_vector || (token.kind == TOKEN_WORD && token_is(next, "(")))
      token = token_closing(is_vector ? token : next);
    if (is_vector || token_is(first, "addrspace") || token_is_scalar_type(first))
      list_adopt_once(words, xstrndup(first.begin, (size_t)(token.end - first.begin)));
  }
}

char *operation_of(const char *line) {
  struct token opcode = token_at(line);
  if (opcode.kind == TOKEN_NAME)
    opcode = token_after(token_after(opcode));
  if (token_in(opcode, " tail musttail notail "))
    opcode = token_after(opcode);
  // Instructions are indented. An indented line that starts with a type is a case of a `switch`.
  if (*line != ' ' || opcode.kind != TOKEN_WORD || token_in(opcode, ignored_opcodes) ||
      token_is_scalar_type(opcode))
    return NULL;
  struct token name = opcode;
  if (token_is(opcode, "call")) {
    while (!token_ends_line(name) && !starts_with(name.begin, "@llvm."))
      name = token_after(name);
    if (token_ends_line(name))
      return xstrdup("call"); // The callee's name and parameters are the user's, and are left out.
    name.begin++;
  }
  FREED_BY(list_free) struct list words = {0};
  list_adopt(&words, token_copy(name));
  if (token_is(opcode, "atomicrmw")) {
    // The kind of an atomicrmw, such as `fadd`, is part of its operation.
    struct token kind = token_after(opcode);
    list_adopt(&words, token_copy(token_is(kind, "volatile") ? token_after(kind) : kind));
  }
  add_types(&words, token_after(opcode));
  return list_join(&words, " ");
}

static const char *find_definition(const char *module, const char *function) {
  FREED char *plain = xformat(" @%s(", function), *quoted = xformat(" @\"%s\"(", function);
  FOR_LINES(line, module) {
    size_t length = strcspn(line, "\n");
    if (starts_with(line, "define ") && (memmem(line, length, plain, strlen(plain)) ||
                                         memmem(line, length, quoted, strlen(quoted))))
      return line;
  }
  return NULL;
}

struct list operations_in(const char *module, const char *function) {
  const char *definition = *function ? find_definition(module, function) : NULL;
  struct list operations = {0};
  FREED_BY(map_free) struct map seen = {0};
  FOR_LINES(line, definition ? definition : module) {
    if (definition && *line == '}')
      break;
    FREED char *operation = operation_of(line);
    // The lowest bit is set, because a map's key cannot be 0.
    uintptr_t hash = operation ? hash_string(operation) | 1 : 0;
    if (operation && !map_get_word(&seen, hash)) {
      map_put_word(&seen, hash, true);
      list_add(&operations, operation);
    }
  }
  list_sort(&operations);
  return operations;
}

char *operation_shape(const char *operation) {
  struct text shape = {0};
  for (const char *at = operation; *at;) {
    size_t length = starts_with(at, ".v") ? 2 : 1;
    bool precedes_length = *at == '<' || length == 2;
    text_append(&shape, at, length);
    at += length;
    while (precedes_length && isdigit((unsigned char)*at))
      at++;
  }
  return text_take(&shape);
}

struct list operation_shapes(const struct list *operations) {
  struct list shapes = {0};
  for (size_t i = 0; i < operations->count; i++)
    list_adopt_once(&shapes, operation_shape(operations->items[i]));
  list_sort(&shapes);
  return shapes;
}
