#include "syntax/debug_lines.h"

#include "support/map.h"
#include "support/memory.h"
#include "support/text.h"
#include "syntax/operations.h"
#include "syntax/tokens.h"

#include <string.h>

enum { MAX_DEPTH = 256 }; // of scopes and of inlining, which a module could make circular

static uintptr_t key_of(struct token node) {
  return hash_bytes(node.begin, token_length(node)) | 1;
}

// The value after `name:` on the node's line; at the line's end if there is none.
static struct token field(const char *node, const char *name) {
  struct token token = token_at(node ? node : "");
  while (!token_ends_line(token) && !token_is(token, name))
    token = token_after(token);
  return token_ends_line(token) ? token : token_after(token);
}

static const char *node_at(const struct map *nodes, struct token reference) {
  return reference.kind == TOKEN_METADATA ? map_get_word_as_pointer(nodes, key_of(reference))
                                          : NULL; // NOLINT(performance-no-int-to-ptr)
}

// Without its quotes, and with LLVM's \XX as the byte.
static char *string_of(struct token token) {
  struct text text = {0};
  for (const char *at = token.begin + 1; token.kind == TOKEN_STRING && at < token.end - 1; at++) {
    char byte = *at;
    if (byte == '\\' && at[1] == '\\') {
      at++;
    } else if (byte == '\\' && at + 3 < token.end) {
      byte = (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
      at += 2;
    }
    text_append(&text, &byte, 1);
  }
  return text_take(&text);
}

static void add_place(const struct map *nodes, const char *location, bool is_caller,
                      struct source_places *places) {
  const char *scope = node_at(nodes, field(location, "scope:")), *function = scope;
  for (int depth = 0; function && depth < MAX_DEPTH && !line_has(function, " !DISubprogram ");
       depth++)
    function = node_at(nodes, field(function, "scope:"));
  struct source_place place = {string_of(field(node_at(nodes, field(scope, "file:")), "filename:")),
                               string_of(field(function, "name:")),
                               strtoul(field(location, "line:").begin, NULL, 10), is_caller};
  bool is_new = place.line && *place.file;
  FOR_ITEMS(known, *places)
    is_new &= known->line != place.line || strcmp(known->file, place.file) != 0;
  if (is_new) {
    ARRAY_PUSH(*places, place);
  } else {
    free(place.file);
    free(place.function);
  }
}

static struct source_places places_of(const char *module, const struct map *nodes,
                                      const struct list *shapes) {
  struct source_places places = {0};
  FOR_LINES(line, module) {
    FREED char *operation = operation_of(line),
               *shape = operation ? operation_shape(operation) : NULL;
    if (!shape || (shapes && !list_contains(shapes, shape)))
      continue;
    const char *location = node_at(nodes, field(line, "!dbg"));
    for (size_t depth = 0, before = places.count; location && depth < MAX_DEPTH; depth++) {
      add_place(nodes, location, places.count > before, &places);
      location = node_at(nodes, field(location, "inlinedAt:"));
    }
  }
  return places;
}

struct source_places debug_lines_read(const char *module, const struct list *shapes) {
  FREED_BY(map_free) struct map nodes = {0};
  FOR_LINES(line, module)
    if (*line == '!')
      map_put_word(&nodes, key_of(token_at(line)), (uintptr_t)line);
  struct source_places places = places_of(module, &nodes, shapes);
  return places.count ? places : places_of(module, &nodes, NULL);
}

static void place_free(struct source_place *place) {
  free(place->file);
  free(place->function);
}

void source_places_free(struct source_places *places) {
  ARRAY_FREE(*places, place_free);
}
