#include "report/test_names.h"

#include "support/memory.h"
#include "support/text.h"
#include "syntax/operations.h"
#include "syntax/tokens.h"

#include <ctype.h>
#include <string.h>

enum { MAX_OPERATIONS = 2, MAX_LENGTH = 56 };

char *test_name_of_words(const char *words) {
  struct text name = {0};
  for (const char *at = words; *at && (name.length < MAX_LENGTH || isalnum((unsigned char)*at));
       at++) {
    bool starts_word = name.length && !isalnum((unsigned char)at[-1]);
    if (*at == '<' && isdigit((unsigned char)at[1])) { // <4 x i8> is v4i8
      text_format(&name, "%sv%.*s", name.length ? "_" : "", (int)strspn(at + 1, "0123456789"),
                  at + 1);
      at += strcspn(at, "x") - 1;
    } else if (isalnum((unsigned char)*at) && !(*at == 'x' && starts_word && at[1] == ' ')) {
      bool follows_length = at - words > 2 && starts_with(at - 3, " x ");
      text_format(&name, "%s%c", starts_word && !follows_length ? "_" : "",
                  tolower((unsigned char)*at));
    }
  }
  return text_take(&name);
}

// Higher says more of the failure. A reduction adds loads, stores and copies to hold values.
static int weight_of(const char *operation, const struct failure *failure) {
  static const char *const plumbing[] = {"load",   "store", "getelementptr", "call",
                                         "alloca", "COPY",  "REG_SEQUENCE"};
  if (*failure->operation && strcasestr(operation, failure->operation))
    return 4;
  return strstr(operation, "llvm.") ? 3 : STARTS_WITH_ANY(operation, plumbing) ? 1 : 2;
}

// An intrinsic's name has its types already, and those of several would be too much.
static void add_operation(struct text *words, const char *operation, size_t count) {
  const char *intrinsic = strstr(operation, "llvm."),
             *name = intrinsic ? intrinsic + strlen("llvm.") : operation;
  name = starts_with(name, "amdgcn.") ? name + strlen("amdgcn.") : name;
  text_format(words, "%.*s ", (int)strcspn(name, intrinsic || count > 1 ? " " : ""), name);
}

char *test_name(const char *module, const char *function, const struct failure *failure) {
  FREED_BY(list_free) struct list operations = operations_in(module, function);
  FREED_BY(text_free) struct text words = {0};
  int most = 0;
  size_t count = 0;
  FOR_ITEMS(operation, operations)
    most = weight_of(*operation, failure) > most ? weight_of(*operation, failure) : most;
  FOR_ITEMS(operation, operations)
    count += weight_of(*operation, failure) == most;
  text_add(&words, most < 3 && strstr(module, " asm ") ? "inline asm " : "");
  size_t added = 0;
  FOR_ITEMS(operation, operations)
    if (weight_of(*operation, failure) == most && added++ < MAX_OPERATIONS)
      add_operation(&words, *operation, count);
  // A diagnostic says best what it is about.
  char *name = test_name_of_words(
      !count || (failure->kind == FAILURE_ERROR && most < 3) ? failure->signature : words.data);
  // One word alone could be a function of the C library.
  if (!strchr(name, '_') || !isalpha((unsigned char)*name)) {
    FREED char *placed =
        xformat("%s %s", isalpha((unsigned char)*failure->pass) ? failure->pass : "test", name);
    replace_string(&name, test_name_of_words(placed));
  }
  return name;
}

char *test_rename(const char *module, const char *old, const char *name) {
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
