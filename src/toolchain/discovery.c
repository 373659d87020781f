#include "toolchain/discovery.h"

#include "process/program.h"
#include "support/file.h"

#include <glob.h>
#include <libgen.h>
#include <string.h>

static const char path_variable[] = "AMDGPU_REDUCE_LLVM_PATH";

static char *adopt(struct engines *engines, struct installation *found) {
  char *library = xstrdup(found->library);
  engines_add(engines, found);
  return library;
}

char *discover_prefix(struct engines *engines, const char *prefix, const struct cancel *cancel) {
  for (size_t i = 0; i < engines->count; i++)
    if (file_same(engines->items[i].installation.prefix, prefix))
      return xstrdup(engines->items[i].installation.library);
  struct installation found;
  return installation_in(prefix, cancel, &found) ? adopt(engines, &found) : NULL;
}

// Another program that links LLVM may do anything with a module.
char *discover_tool(struct engines *engines, const char *tool, const struct cancel *cancel) {
  static const char *const names[] = {"llc", "opt", "llc-[0-9]*", "opt-[0-9]*"};
  FREED char *real = realpath(tool, NULL);
  const char *name = real ? strrchr(real, '/') + 1 : "";
  if (!MATCHES_ANY(names, name))
    return NULL;
  for (size_t i = 0; i < engines->count; i++) {
    FREED char *own = engine_tool(&engines->items[i], name);
    if (own && file_same(own, real))
      return xstrdup(engines->items[i].installation.library);
  }
  struct installation found;
  return installation_of_tool(real, cancel, &found) ? adopt(engines, &found) : NULL;
}

static void add_prefix_of(struct list *prefixes, const char *program) {
  FREED char *path = program_find(program), *real = path ? realpath(path, NULL) : NULL;
  if (real)
    list_adopt_once(prefixes, xstrdup(dirname(dirname(real))));
}

struct list discover_prefixes(void) {
  static const char *const variables[] = {"ROCM_PATH", "CONDA_PREFIX"};
  static const char *const programs[] = {"llc", "clang", "amdclang", "hipcc"};
  if (getenv(path_variable))
    return list_split(getenv(path_variable), ":");
  struct list prefixes = {0};
  for (size_t i = 0; i < COUNT_OF(variables); i++) {
    const char *prefix = getenv(variables[i]);
    if (prefix && *prefix)
      list_add(&prefixes, prefix);
  }
  for (size_t i = 0; i < COUNT_OF(programs); i++)
    add_prefix_of(&prefixes, programs[i]);
  glob_t matches;
  if (glob("{/usr/lib{,64}/llvm{,-,/}[0-9]*,/usr/lib64/rocm,/opt/rocm*,/usr/local}", GLOB_BRACE,
           NULL, &matches) == 0)
    for (size_t i = 0; i < matches.gl_pathc; i++)
      list_add(&prefixes, matches.gl_pathv[i]);
  globfree(&matches);
  return prefixes;
}

void discover_usual(struct engines *engines, const struct cancel *cancel) {
  FREED_BY(list_free) struct list prefixes = discover_prefixes();
  for (size_t i = 0; i < prefixes.count; i++)
    free(discover_prefix(engines, prefixes.items[i], cancel));
}

void discover_release(struct engines *engines, int release, const struct cancel *cancel) {
  FREED char *name = xformat("llc-%d", release),
             *tool = getenv(path_variable) ? NULL : program_find(name);
  if (tool)
    free(discover_tool(engines, tool, cancel));
}
