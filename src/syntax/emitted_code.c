#include "syntax/emitted_code.h"

#include "support/list.h"
#include "support/map.h"
#include "support/text.h"
#include "syntax/definition.h"

#include <string.h>

// The lowest bit is set, as a key cannot be 0.
static uintptr_t key_of(const char *name, size_t length) {
  return hash_bytes(name, length) | 1;
}

bool assembly_has_functions_of(const char *assembly, const char *module) {
  static const char discardable[] = " internal private linkonce linkonce_odr available_externally ";
  FREED_BY(map_free) struct map labels = {0};
  FOR_LINES(line, assembly) {
    size_t length = strcspn(line, ": \t\n");
    if (line[length] == ':')
      map_put_word(&labels, key_of(line, length), 1);
  }
  bool defines = false;
  FOR_LINES(line, module) {
    if (!starts_with(line, "define "))
      continue;
    defines = true;
    struct token name = definition_name(line);
    if (!token_in(token_after(token_at(line)), discardable) && definition_name_is_plain(name) &&
        !map_get_word(&labels, key_of(name.begin + 1, token_length(name) - 1)))
      return false;
  }
  return !defines || strstr(assembly, "\n.Lfunc_end");
}

bool assembly_calls_intrinsic(const char *assembly, const char *module) {
  // Some of LLVM's own variables are named like intrinsics too, such as its table of LDS offsets.
  for (const char *at = assembly; (at = strstr(at, " llvm.")); at++) {
    int length = (int)strspn(at + 1, WORD_CHARACTERS ".");
    FREED char *call = at[1 + length] == '@' ? xformat("@%.*s(", length, at + 1) : NULL;
    if (call && strstr(module, call))
      return true;
  }
  return false;
}
