// Compiler Explorer opens /clientstate/BASE64 with the session that the JSON in it describes, so a
// link needs no upload.
#include "report/dossier.h"

#include "report/json.h"
#include "report/prose.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_LINK_LENGTH = 8000 }; // what web servers commonly take

static void append_base64(struct text *link, const char *bytes) {
  static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  for (size_t at = 0, length = strlen(bytes); at < length; at += 3) {
    unsigned char group[3] = {0};
    size_t count = length - at < 3 ? length - at : 3;
    memcpy(group, bytes + at, count);
    uint32_t bits = (uint32_t)group[0] << 16 | (uint32_t)group[1] << 8 | group[2];
    for (size_t i = 0; i < 4; i++)
      text_append(link, i > count ? "=" : &digits[bits >> (18 - 6 * i) & 63], 1);
  }
}

// Of the ASCII characters, only these can put + or / into base64, which mean something in a URL.
// JSON has them in strings alone, where an escape is as good.
static char *spell_for_url(const char *json) {
  struct text text = {0};
  for (const char *at = json; *at; at++) {
    if (strchr(">?~\x7f", *at))
      text_format(&text, "\\u%04x", *at);
    else
      text_append(&text, at, 1);
  }
  return text_take(&text);
}

// The site names a compiler after the first version of its release: llc1600, llc1701, llc1910.
static json_t *release_id(const char *tool, long release) {
  return json_sprintf("%s%ld%s", tool, release, release > 17 ? "10" : release == 17 ? "01" : "00");
}

char *explorer_link(const struct dossier *dossier) {
  const struct recipe *recipe = &dossier->recipe;
  const char *tool = command_tool(&recipe->command);
  char *line = command_line(&recipe->command),
       *options = prose_without_paths(line + strlen(tool) + 1);
  json_t *compilers = json_array();
  if (!recipe->probe.judge.program)
    json_array_append_new(
        compilers, json_pack("{so so}", "id", release_id(tool, recipe->probe.judge.engine->release),
                             "options", json_of_bytes(options)));
  json_array_append_new(compilers,
                        json_pack("{so so}", "id", json_sprintf("%s-assertions-trunk", tool),
                                  "options", json_of_bytes(options)));
  json_t *state = json_pack("{s[{si ss so so}]}", "sessions", "id", 1, "language", "llvm", "source",
                            json_of_bytes(recipe->module), "compilers", compilers);
  char *json = memory_require(json_dumps(state, JSON_COMPACT | JSON_ENSURE_ASCII));
  char *spelled = spell_for_url(json);
  struct text link = {0};
  text_add(&link, "https://godbolt.org/clientstate/");
  append_base64(&link, spelled);
  if (link.length > MAX_LINK_LENGTH)
    text_free(&link);
  free(spelled);
  free(json);
  json_decref(state);
  free(options);
  free(line);
  return link.data;
}
