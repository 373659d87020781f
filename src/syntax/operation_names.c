#include "syntax/operation_names.h"

#include "support/list.h"
#include "support/text.h"

#include <ctype.h>
#include <string.h>

char *operation_normalize(const char *words) {
  char *squeezed = xstrdup(words), *end = squeezed;
  for (; *words; words++)
    if (isalnum((unsigned char)*words))
      *end++ = (char)tolower((unsigned char)*words);
  *end = '\0';
  return squeezed;
}

int operation_longest_word(const char *operation, const char *words) {
  size_t longest = 0;
  for (size_t length; words && *words; words += length + (words[length] != '\0')) {
    length = strcspn(words, " ");
    if (length > longest && memmem(operation, strlen(operation), words, length))
      longest = length;
  }
  return (int)longest;
}

int operation_intrinsic_letters(const char *operation, const char *callee) {
  FREED_BY(list_free) struct list parts = list_split(callee, "._");
  int letters = 0;
  for (size_t i = 1; starts_with(callee, "llvm.") && i < parts.count; i++)
    if (strlen(parts.items[i]) > 1 && strstr(operation, parts.items[i]))
      letters += (int)strlen(parts.items[i]);
  return letters >= 3 ? letters : 0;
}
