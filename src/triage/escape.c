#include "triage/escape.h"

#include "support/printable.h"

#include <string.h>

void escape_add(struct text *text, enum escape escape, const char *bytes) {
  // Other control characters do not get past printable().
  static const struct {
    const char *special;
    bool is_entity;
  } escapes[] = {[ESCAPE_XML] = {"<>&\"\n\t", .is_entity = true},
                 [ESCAPE_MESSAGE] = {"%\n", .is_entity = false},
                 [ESCAPE_PROPERTY] = {"%\n:,", .is_entity = false}};
  FREED char *safe = escape == ESCAPE_XML ? printable(bytes) : printable_in_log(bytes);
  for (const char *at = safe; *at;) {
    size_t plain = strcspn(at, escapes[escape].special);
    text_append(text, at, plain);
    at += plain;
    if (!*at)
      break;
    text_format(text, escapes[escape].is_entity ? "&#%d;" : "%%%02X", *at);
    at++;
  }
}
