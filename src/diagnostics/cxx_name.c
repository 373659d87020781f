#include "diagnostics/cxx_name.h"

#include "support/text.h"

#include <string.h>

static const char *skip_anonymous_namespace(const char *at) {
  const char *rest = after_prefix(at, "(anonymous namespace)::");
  rest = rest ? rest : after_prefix(at, "{anonymous}::");
  return rest ? rest : at;
}

// The name is the last word before one of `stops`; a return type may stand before it.
static char *read_name(const char *at, const char *stops) {
  struct text name = {0};
  for (int depth = 0; *(at = skip_anonymous_namespace(at)); at++) {
    if (depth == 0 && starts_with(at, "decltype(")) {
      at = strchrnul(at, ')') - 1;
    } else if (depth == 0 && starts_with(at, "::operator")) {
      size_t length = starts_with(at, "::operator()") ? strlen("::operator()") : strcspn(at, "(");
      text_append(&name, at, length);
      break;
    } else if (*at == '<' || *at == '>') {
      depth += *at == '<' ? 1 : -1;
    } else if (depth == 0 && strchr(stops, *at)) {
      break;
    } else if (depth == 0 && !strchr(" *&)", *at)) {
      text_truncate(&name, name.length && strchr(" *&", at[-1]) ? 0 : name.length);
      text_append(&name, at, 1);
    }
  }
  return text_take(&name);
}

char *symbol_name(const char *declaration) {
  return read_name(declaration, "([");
}

// clang writes "[To = A, From = B]", and gcc "[with To = A; From = B]".
char *symbol_first_argument(const char *declaration) {
  const char *list = strstr(declaration, " ["), *equals = list ? strstr(list, " = ") : NULL;
  return equals ? read_name(equals + strlen(" = "), ",;]([") : xstrdup("");
}
