#include "reduce/futile_edits.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// A search that has had fewer rejections is too short to gain from skipping any.
enum { LEAST_REJECTIONS = 250 };
// An edit is tested again when the module has shrunk to this share, or has grown as much.
static const double stale_share = 0.75;

static uint64_t mix(uint64_t hash, uint64_t more) {
  hash = (hash ^ more) * 0x9e3779b97f4a7c15U;
  return hash ^ hash >> 29;
}

// Returns the hash of the text up to one of the stops, and advances past that text.
static uint64_t hash_without_numbers_of_names(const char **text, const char *stops) {
  uint64_t hash = 1;
  bool is_in_name = false;
  for (const char *end = *text + strcspn(*text, stops); *text < end; ++*text) {
    unsigned char byte = (unsigned char)**text;
    is_in_name = byte == '%' || (is_in_name && (isalnum(byte) || byte == '.' || byte == '_'));
    hash = is_in_name && isdigit(byte) ? hash : mix(hash, byte);
  }
  return hash;
}

// An indented line is hashed together with the two lines before it. Most edits change the line that
// lists a function's arguments, so the items of a line that is not indented are hashed one by one.
uint64_t module_shape(const struct text *module) {
  uint64_t sum = 0, before = 0, last = 0;
  for (const char *at = module->data; *at; at += *at != '\0') {
    bool is_code = *at == ' ';
    uint64_t hash = hash_without_numbers_of_names(&at, is_code ? "\n" : "\n,()");
    while (!is_code && *at && *at != '\n') {
      sum += mix(hash, 0);
      at += 1 + strspn(at + 1, " ");
      hash = hash_without_numbers_of_names(&at, "\n,()");
    }
    sum += is_code ? mix(mix(before, last), hash) : mix(hash, 0);
    before = is_code ? last : 0;
    last = is_code ? hash : 0;
  }
  return sum;
}

bool futile_edits_has(struct futile_edits *edits, uint64_t edit) {
  pthread_mutex_lock(&edits->lock);
  uintptr_t size = map_get_word(&edits->module_size_of, edit | 1);
  bool has = (double)edits->current_size > stale_share * (double)size &&
             (double)size > stale_share * (double)edits->current_size;
  pthread_mutex_unlock(&edits->lock);
  return has;
}

void futile_edits_note(struct futile_edits *edits, uint64_t edit) {
  if (++edits->rejections > LEAST_REJECTIONS)
    ARRAY_PUSH(edits->of_current_module, edit);
}

void futile_edits_advance(struct futile_edits *edits, uint64_t size) {
  pthread_mutex_lock(&edits->lock);
  FOR_ITEMS(edit, edits->of_current_module)
    map_put_word(&edits->module_size_of, *edit | 1, edits->current_size);
  edits->of_current_module.count = 0;
  edits->current_size = size;
  pthread_mutex_unlock(&edits->lock);
}

void futile_edits_clear(struct futile_edits *edits) {
  map_free(&edits->module_size_of);
  free(edits->of_current_module.items);
  *edits = (struct futile_edits){0};
}
