// Compiler Explorer opens /clientstate/BASE64 with the session that the JSON in it describes, so a
// link needs no upload.
#include "report/compiler_explorer.h"

#include "format/formats.h"
#include "report/json_values.h"
#include "syntax/prose.h"
#include "syntax/releases.h"
#include "syntax/target_flags.h"

#include <limits.h>
#include <string.h>

enum { MAX_LINK_LENGTH = 8000 }; // Web servers commonly accept URLs of this length.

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

// Escapes the only ASCII characters that can put + or / into base64, as those two have a meaning in
// a URL. JSON has these characters only inside strings, where an escape means the same.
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
// From 18 on, a release starts at x.1, and only a development build is x.0. The release that such a
// build has become stands in for it.
static json_t *compiler_id(const char *tool, const struct toolchain *toolchain) {
  int release = toolchain->release;
  if (release >= NEWEST_TRUNK && starts_with(strchrnul(toolchain->version, '.'), ".0"))
    return json_sprintf("%strunk", tool);
  return json_sprintf("%s%d%s", tool, release, release > 17 ? "10" : release == 17 ? "01" : "00");
}

// Returns the JSON of one compiler's pane, which takes ownership of `id`.
static json_t *compiler_pane(json_t *id, const struct command *given, int release) {
  FREED_BY(command_free) struct command command = command_copy(given);
  // The empty name keeps the command's GPU, and only respells the flags as this release wants them.
  target_flags_set_gpu(&command.flags, "", release);
  FREED char *line = command_line(&command), *options = prose_without_paths(strchr(line, ' ') + 1);
  return json_pack("{so so}", "id", id, "options", json_of_bytes(options));
}

char *explorer_link(const struct shortest_command *shortest) {
  const struct toolchain *toolchain = shortest->probe.tester.setup.toolchain;
  const char *language = format_of(&shortest->command)->explorer_language;
  if (!language)
    return NULL;
  const char *tool = command_tool(&shortest->command);
  json_t *compilers = json_array();
  // The site has LLVM's releases, but not the user's own build, so only a release gets a pane. A
  // second pane always has trunk, to show whether the bug is still there.
  if (!toolchain->program)
    json_array_append_new(compilers, compiler_pane(compiler_id(tool, toolchain), &shortest->command,
                                                   toolchain->release));
  json_array_append_new(compilers, compiler_pane(json_sprintf("%s-assertions-trunk", tool),
                                                 &shortest->command, /*release=*/INT_MAX));
  json_t *state = json_pack("{s[{si ss so so}]}", "sessions", "id", 1, "language", language,
                            "source", json_of_bytes(shortest->module), "compilers", compilers);
  FREED char *json = memory_require(json_dumps(state, JSON_COMPACT | JSON_ENSURE_ASCII));
  FREED char *spelled = spell_for_url(json);
  struct text link = {0};
  text_add(&link, "https://godbolt.org/clientstate/");
  append_base64(&link, spelled);
  if (link.length > MAX_LINK_LENGTH)
    text_free(&link);
  json_decref(state);
  return link.data;
}
