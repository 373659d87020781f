#include "diagnostics/cxx_name.h"

#include "support/text.h"

#include <dlfcn.h>
#include <string.h>

static const char *skip_anonymous_namespace(const char *at) {
  const char *rest = after_prefix(at, "(anonymous namespace)::");
  rest = rest ? rest : after_prefix(at, "{anonymous}::");
  return rest ? rest : at;
}

// Returns the last word before one of the characters in `stops`, without template arguments.
// Earlier words are a return type.
static char *read_name(const char *at, const char *stops) {
  struct text name = {0};
  for (int depth = 0; *(at = skip_anonymous_namespace(at)); at++) {
    if (depth == 0 && starts_with(at, "decltype(")) {
      at = strchrnul(at, ')') - 1;
    } else if (depth == 0 && starts_with(at, "::operator")) {
      // An operator's name is copied whole, because its < or > is no template bracket.
      size_t length = starts_with(at, "::operator()") ? strlen("::operator()") : strcspn(at, "(");
      text_append(&name, at, length);
      break;
    } else if (*at == '<' || *at == '>') {
      depth += *at == '<' ? 1 : -1;
    } else if (depth == 0 && strchr(stops, *at)) {
      break;
    } else if (depth == 0 && !strchr(" *&)", *at)) {
      // A new word starts the name afresh, as the word before it was part of the return type.
      text_truncate(&name, name.length && strchr(" *&", at[-1]) ? 0 : name.length);
      text_append(&name, at, 1);
    }
  }
  return text_take(&name);
}

char *symbol_name(const char *declaration) {
  return read_name(declaration, "([");
}

// In __PRETTY_FUNCTION__, clang lists template arguments as "[To = A, From = B]", and gcc as "[with
// To = A; From = B]".
char *symbol_first_argument(const char *declaration) {
  const char *list = strstr(declaration, " ["), *equals = list ? strstr(list, " = ") : NULL;
  return equals ? read_name(equals + strlen(" = "), ",;]([") : xstrdup("");
}

// The C++ library is the one that LLVM needs anyway. It is loaded only here, as linking it would
// slow down every start.
char *symbol_demangle(const char *symbol) {
  void *library = starts_with(symbol, "_Z") ? dlopen("libstdc++.so.6", RTLD_LAZY) : NULL;
  char *(*demangle)(const char *, char *, size_t *, int *) = NULL;
  *(void **)&demangle = library ? dlsym(library, "__cxa_demangle") : NULL;
  FREED char *declaration = demangle ? demangle(symbol, NULL, NULL, NULL) : NULL;
  return declaration ? symbol_name(declaration) : xstrdup(symbol);
}
