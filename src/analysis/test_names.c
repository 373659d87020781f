#include "analysis/test_names.h"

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
    if (*at == '<' && isdigit((unsigned char)at[1])) { // The type <4 x i8> is spelled v4i8.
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

// Returns a weight that is higher the more the operation says about the failure. Loads, stores and
// copies weigh least, because a reduction adds them to hold values.
static int weight_of(const char *operation, const struct failure *failure) {
  static const char *const plumbing[] = {"load",   "store", "getelementptr", "call",
                                         "alloca", "COPY",  "REG_SEQUENCE"};
  if (*failure->operation && strcasestr(operation, failure->operation))
    return 4;
  return strstr(operation, "llvm.") ? 3 : STARTS_WITH_ANY(operation, plumbing) ? 1 : 2;
}

struct list test_lines_under_test(const char *module, const struct failure *failure) {
  struct list lines = {0};
  int most = 0;
  FOR_LINES(line, module) {
    FREED char *operation = operation_of(line);
    int weight = operation ? weight_of(operation, failure) : 0;
    if (weight > most)
      list_free(&lines);
    if (weight && weight >= most) {
      most = weight;
      list_adopt(&lines, xstrndup(line, strcspn(line, "\n")));
    }
  }
  return lines;
}

// Appends the operation's name. Its types are left out if it is an intrinsic, whose name has them
// already, or one of several operations, whose types would make the name too long.
static void add_operation(struct text *words, const char *operation, size_t count) {
  const char *intrinsic = strstr(operation, "llvm."),
             *name = intrinsic ? intrinsic + strlen("llvm.") : operation;
  name = starts_with(name, "amdgcn.") ? name + strlen("amdgcn.") : name;
  text_format(words, "%.*s ", (int)strcspn(name, intrinsic || count > 1 ? " " : ""), name);
}

char *test_name(const struct format *format, const char *module, const char *function,
                const struct failure *failure) {
  FREED_BY(list_free) struct list operations = format->operations(module, function);
  FREED_BY(text_free) struct text words = {0};
  // Only the operations of the highest weight go into the name. A weight below 3 means that none of
  // them is an intrinsic or is named by the failure.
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
  // The message of an ordinary error describes the test better than plain instructions do.
  char *name = test_name_of_words(
      !count || (failure->kind == FAILURE_ERROR && most < 3) ? failure->signature : words.data);
  // A name of one word could clash with a function of the C library, so it gets a prefix.
  if (!strchr(name, '_') || !isalpha((unsigned char)*name)) {
    FREED char *placed =
        xformat("%s %s", isalpha((unsigned char)*failure->pass) ? failure->pass : "test", name);
    replace_string(&name, test_name_of_words(placed));
  }
  return name;
}
