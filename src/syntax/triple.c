#include "syntax/triple.h"

#include "support/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_GENERIC_FAMILY = 9 };

// Only GPUs before gfx9 have a second name, so this table is complete.
static const struct {
  const char *alias, *gpu;
} aliases[] = {
    {"tahiti", "gfx600"},    {"pitcairn", "gfx601"}, {"verde", "gfx601"},
    {"hainan", "gfx602"},    {"oland", "gfx602"},    {"kaveri", "gfx700"},
    {"hawaii", "gfx701"},    {"kabini", "gfx703"},   {"mullins", "gfx703"},
    {"bonaire", "gfx704"},   {"carrizo", "gfx801"},  {"iceland", "gfx802"},
    {"tonga", "gfx802"},     {"fiji", "gfx803"},     {"polaris10", "gfx803"},
    {"polaris11", "gfx803"}, {"tongapro", "gfx805"}, {"stoney", "gfx810"},
};

static const char *without_alias(const char *gpu) {
  for (size_t i = 0; i < COUNT_OF(aliases); i++)
    if (strcmp(gpu, aliases[i].alias) == 0)
      return aliases[i].gpu;
  return gpu;
}

bool gpu_same(const char *one, const char *other) {
  return strcmp(without_alias(one), without_alias(other)) == 0;
}

bool triple_is_r600(const char *triple) {
  return starts_with(triple, "r600");
}

bool triple_is_amdgpu(const char *triple) {
  return starts_with(triple, "amdgcn") || starts_with(triple, "amdgpu") || triple_is_r600(triple);
}

bool triple_has_version(const char *triple) {
  const char *version = after_prefix(triple, "amdgpu");
  return version && isdigit((unsigned char)*version);
}

char *triple_gpu(const char *triple) {
  if (!triple_has_version(triple))
    return xstrdup("");
  char *minor;
  long major = strtol(triple + strlen("amdgpu"), &minor, 10);
  minor += *minor == '.';
  int length = (int)strcspn(minor, "-");
  // Two characters after the dot name one GPU, and a third marks its strict variant. Fewer
  // characters name a family.
  if (length >= 2)
    return xformat("gfx%ld%.2s%s", major, minor, length > 2 ? "-strict" : "");
  if (major < FIRST_GENERIC_FAMILY)
    return xstrdup("");
  return xformat("gfx%ld%s%.*s-generic", major, length ? "-" : "", length, minor);
}

char *triple_with_gpu(const char *triple, const char *gpu) {
  const char *number = after_prefix(without_alias(gpu), "gfx"), *system = strchrnul(triple, '-');
  if (!number || triple_is_r600(triple))
    return NULL;
  int length = (int)strcspn(number, "-");
  const char *rest = number + length;
  // The three returns below turn gfx9-generic into amdgpu9, gfx9-4-generic into amdgpu9.4, and
  // gfx90a into amdgpu9.0a. A GPU whose name ends in "-strict" gets a final "s".
  if (strcmp(rest, "-generic") == 0)
    return xformat("amdgpu%.*s%s", length, number, system);
  if (*rest && ends_with(rest, "-generic"))
    return xformat("amdgpu%.*s.%c%s", length, number, rest[1], system);
  if (length <= 2 || (*rest && strcmp(rest, "-strict") != 0))
    return NULL;
  return xformat("amdgpu%.*s.%.2s%s%s", length - 2, number, rest - 2, *rest ? "s" : "", system);
}

char *triple_without_gpu(const char *triple) {
  return starts_with(triple, "amdgpu") ? xformat("amdgcn%s", strchrnul(triple, '-'))
                                       : xstrdup(triple);
}
