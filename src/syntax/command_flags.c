#include "syntax/command_flags.h"

#include "support/text.h"

#include <ctype.h>
#include <string.h>

static bool is_level(const char *flag) {
  return starts_with(flag, "-O") && isalnum((unsigned char)flag[2]) && !flag[3];
}

const char *flag_value(const char *flag, const char *name) {
  if (is_level(flag))
    return strcmp(name, "O") == 0 ? flag + 2 : NULL;
  const char *rest = flag[0] == '-' ? after_prefix(flag + 1, name) : NULL;
  if (!rest || (*rest && *rest != '='))
    return NULL;
  return *rest ? rest + 1 : rest;
}

char *flag_name(const char *flag) {
  flag += *flag == '-' && !is_level(flag);
  return is_level(flag) ? xstrdup("O") : xstrndup(flag, strcspn(flag, "="));
}

const char *flags_get(const struct list *flags, const char *name) {
  for (size_t i = flags->count; i--;) {
    const char *value = flag_value(flags->items[i], name);
    if (value)
      return value;
  }
  return NULL;
}

bool flags_enabled(const struct list *flags, const char *name) {
  const char *value = flags_get(flags, name);
  return value && strcmp(value, "0") != 0 && strcasecmp(value, "false") != 0;
}

void flags_remove(struct list *flags, const char *name) {
  for (size_t i = flags->count; i--;)
    if (flag_value(flags->items[i], name))
      list_remove(flags, i);
}

void flags_set(struct list *flags, const char *flag) {
  FREED char *name = flag_name(flag);
  // The flag is copied first, because it may point into one of the flags that are removed.
  char *copy = xstrdup(flag);
  size_t first = 0;
  while (first < flags->count && !flag_value(flags->items[first], name))
    first++;
  flags_remove(flags, name);
  list_adopt(flags, copy);
  memmove(&flags->items[first + 1], &flags->items[first], (flags->count - 1 - first) * sizeof copy);
  flags->items[first] = copy;
}

void flags_set_value(struct list *flags, const char *name, const char *value) {
  FREED char *flag = xformat("-%s=%s", name, value);
  flags_set(flags, flag);
}

bool flags_specify_triple(const struct list *flags) {
  return flags_get(flags, "mtriple") || flags_get(flags, "march");
}

void flags_list_features(const struct list *flags, struct list *features) {
  for (size_t i = 0; i < flags->count; i++) {
    const char *value = flag_value(flags->items[i], "mattr");
    if (value)
      list_add_split(features, value, ",");
  }
}

void flags_set_features(struct list *flags, const struct list *features) {
  FREED char *joined = list_join(features, ",");
  if (features->count)
    flags_set_value(flags, "mattr", joined);
  else
    flags_remove(flags, "mattr");
}
