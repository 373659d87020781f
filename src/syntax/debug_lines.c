#include "syntax/debug_lines.h"

#include "support/file.h"
#include "support/map.h"
#include "support/memory.h"
#include "support/text.h"
#include "syntax/operations.h"
#include "syntax/tokens.h"

#include <string.h>
#include <unistd.h>

// Chains of scopes and of inlined calls are cut at this depth, as a module could make them
// circular.
enum { MAX_DEPTH = 256 };

// Returns the map's key for a node's name, such as !12. The lowest bit is set, as a key cannot be
// 0.
static uintptr_t key_of(struct token node) {
  return hash_bytes(node.begin, token_length(node)) | 1;
}

// Returns the token after `name` on the line `node`, or the end of that line if `name` is missing.
static struct token field_value(const char *node, const char *name) {
  struct token token = token_at(node ? node : "");
  while (!token_ends_line(token) && !token_is(token, name))
    token = token_after(token);
  return token_ends_line(token) ? token : token_after(token);
}

// Returns the line that defines the metadata node of a reference such as !12, or NULL.
static const char *node_at(const struct map *nodes, struct token reference) {
  return reference.kind == TOKEN_METADATA ? map_get_word_as_pointer(nodes, key_of(reference))
                                          : NULL; // NOLINT(performance-no-int-to-ptr)
}

// Returns the contents of a string token, without its quotes and with \XX escapes decoded.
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

// Returns the path of a !DIFile. Its name is relative to the file's own directory, which clang
// chooses freely, so the name stands alone only if it also leads to that file from here.
static char *path_of(const char *file) {
  FREED char *name = string_of(field_value(file, "filename:")),
             *folder = string_of(field_value(file, "directory:")),
             *joined = xformat("%s/%s", folder, name);
  bool needs_folder =
      *name && *name != '/' && *folder && access(joined, F_OK) == 0 && !file_same(name, joined);
  return xstrdup(needs_folder ? joined : name);
}

// Adds the place of a !DILocation or a !DISubprogram, unless it is known already or lacks a file or
// a line. The function is found by following the scopes outwards to a !DISubprogram.
static void add_place(const struct map *nodes, const char *location, struct source_place place,
                      struct source_places *places) {
  bool is_function = line_has(location, " !DISubprogram ");
  const char *scope = is_function ? location : node_at(nodes, field_value(location, "scope:")),
             *function = scope;
  for (int depth = 0; function && depth < MAX_DEPTH && !line_has(function, " !DISubprogram ");
       depth++)
    function = node_at(nodes, field_value(function, "scope:"));
  place.file = path_of(node_at(nodes, field_value(scope, "file:")));
  place.function = string_of(field_value(function, "name:"));
  place.line = strtoul(field_value(location, "line:").begin, NULL, 10);
  // Code that the optimizer hoists or merges gets the line of other code, with no mark of that.
  place.is_inexact |= !place.is_caller && function && line_has(function, " DISPFlagOptimized ");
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

// Returns the places of the instructions that have one of `shapes`, or of all instructions if
// `shapes` is NULL. A shape is an opcode with its types, but without vector lengths. Each place is
// followed by the calls through which its code was inlined.
static struct source_places places_of(const char *module, const struct map *nodes,
                                      const struct list *shapes) {
  struct source_places places = {0};

  FOR_LINES(line, module) {
    FREED char *operation = operation_of(line),
               *shape = operation ? operation_shape(operation) : NULL;
    if (!shape || (shapes && !list_contains(shapes, shape)))
      continue;
    const char *location = node_at(nodes, field_value(line, "!dbg"));
    for (size_t depth = 0, before = places.count; location && depth < MAX_DEPTH; depth++) {
      add_place(nodes, location,
                (struct source_place){.is_inexact = !shapes && !depth,
                                      .is_caller = places.count > before},
                &places);
      location = node_at(nodes, field_value(location, "inlinedAt:"));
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
  if (!places.count)
    places = places_of(module, &nodes, NULL);
  // Some code, such as an alloca, has no line even under -g.
  bool has_none = !places.count;
  FOR_LINES(line, module) {
    const char *function = has_none && starts_with(line, "define ")
                               ? node_at(&nodes, field_value(line, "!dbg"))
                               : NULL;
    if (function)
      add_place(&nodes, function, (struct source_place){.is_inexact = true}, &places);
  }
  return places;
}

static void place_free(struct source_place *place) {
  free(place->file);
  free(place->function);
}

void source_places_free(struct source_places *places) {
  ARRAY_FREE(*places, place_free);
}
