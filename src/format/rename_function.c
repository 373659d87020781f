#include "format/rename_function.h"

#include "support/text.h"
#include "syntax/tokens.h"

#include <string.h>

char *rename_function(const char *module, const char *old, const char *name) {
  // IR spells the function as `@old`, and MIR also has it in the `name:` key of the machine
  // function.
  FREED char *symbol = xformat("@%s", old), *key = xformat("\nname: %s\n", old);
  struct text text = {0};
  const char *copied = module;
  for (const char *at = module; (at = strpbrk(at, "@\n")); at++) {
    if (*at == '@' ? !token_is(token_at(at), symbol) : !starts_with(at, key))
      continue;
    at += *at == '@' ? 1 : strlen("\nname: ");
    text_format(&text, "%.*s%s", (int)(at - copied), copied, name);
    copied = at + strlen(old);
  }
  text_add(&text, copied);
  return text_take(&text);
}
