#include "toolchain/discovery.h"

#include "process/program.h"
#include "support/file.h"
#include "syntax/releases.h"
#include "toolchain/release.h"
#include "toolchain/tool_info.h"

#include <glob.h>
#include <libgen.h>
#include <string.h>

static const char path_variable[] = "AMDGPU_REDUCE_LLVM_PATH";

// Hands the installation over to the toolchains, and returns a copy of its library's path.
static char *add_installation(struct toolchains *toolchains, struct installation *found) {
  char *library = xstrdup(found->library);
  toolchains_add(toolchains, found);
  return library;
}

char *discover_prefix(struct toolchains *toolchains, const char *prefix,
                      const struct cancel *cancel) {
  for (size_t i = 0; i < toolchains->count; i++)
    if (file_same(toolchains->items[i]->installation->prefix, prefix))
      return xstrdup(toolchains->items[i]->installation->library);
  struct installation found;
  return installation_in(prefix, cancel, &found) ? add_installation(toolchains, &found) : NULL;
}

// Only llc and opt are accepted. Any other program that links LLVM may do anything with a module,
// so its library cannot stand in for it.
char *discover_tool(struct toolchains *toolchains, const char *tool, const struct cancel *cancel) {
  static const char *const names[] = {"llc", "opt", "llc-[0-9]*", "opt-[0-9]*"};
  FREED char *real = realpath(tool, NULL);
  const char *name = real ? strrchr(real, '/') + 1 : "";
  if (!MATCHES_ANY(names, name))
    return NULL;
  for (size_t i = 0; i < toolchains->count; i++) {
    // The tool of a known release needs no run of the dynamic loader to find its library.
    FREED char *own = release_tool(toolchains->items[i], name);
    if (own && file_same(own, real))
      return xstrdup(toolchains->items[i]->installation->library);
  }
  struct installation found;
  return installation_of_tool(real, cancel, &found) ? add_installation(toolchains, &found) : NULL;
}

// Looks the program up in PATH, and adds the folder above its bin/.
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

void discover_usual(struct toolchains *toolchains, const struct cancel *cancel) {
  FREED_BY(list_free) struct list prefixes = discover_prefixes();
  for (size_t i = 0; i < prefixes.count; i++)
    free(discover_prefix(toolchains, prefixes.items[i], cancel));
  for (int release = OLDEST_RELEASE; release <= NEWEST_SOUGHT_RELEASE; release++)
    discover_library_of_numbered_llc(toolchains, release, cancel);
}

static char *llc_in_path(int release) {
  FREED char *name = xformat("llc-%d", release);
  return getenv(path_variable) ? NULL : program_find(name);
}

void discover_library_of_numbered_llc(struct toolchains *toolchains, int release,
                                      const struct cancel *cancel) {
  FREED char *tool = llc_in_path(release);
  if (tool)
    free(discover_tool(toolchains, tool, cancel));
}

static struct toolchain *usable_release(const struct toolchains *toolchains, int release) {
  FOR_ITEMS(known, *toolchains)
    if ((*known)->release == release && release_is_usable(*known))
      return *known;
  return NULL;
}

struct toolchain *discover_numbered_llc_without_engine(struct toolchains *toolchains, int release,
                                                       const struct cancel *cancel) {
  FREED char *tool = usable_release(toolchains, release) ? NULL : llc_in_path(release);
  if (!tool)
    return NULL;
  // A script may give no version. The number in its name counts then.
  FREED char *version = tool_info_version(tool, cancel);
  if (strtol(version, NULL, 10) != release)
    replace_string(&version, xformat("%d", release));
  return toolchains_of_program(toolchains, tool, version, NULL);
}

void discover_all(struct toolchains *toolchains, const struct cancel *cancel) {
  if (toolchains->has_all)
    return;
  toolchains->has_all = true;
  discover_usual(toolchains, cancel);
  toolchains_test_new(toolchains, cancel);
  for (int release = OLDEST_RELEASE; release <= NEWEST_SOUGHT_RELEASE; release++) {
    struct toolchain *program = discover_numbered_llc_without_engine(toolchains, release, cancel);
    if (program)
      ARRAY_PUSH(toolchains->numbered, program);
  }
}

struct toolchain *discover_without_process(struct toolchains *toolchains, int release) {
  struct toolchain *known = usable_release(toolchains, release);
  FREED char *tool = known ? NULL : llc_in_path(release), *version = xformat("%d", release);
  return tool ? toolchains_of_program(toolchains, tool, version, NULL) : known;
}

// An installation that has the library is preferred, as its llc can confirm a result.
void discover_library(struct toolchains *toolchains, const char *library,
                      const struct cancel *cancel) {
  FREED char *copy = xstrdup(library);
  const char *prefix = dirname(dirname(copy));
  if (!toolchains_find_library(toolchains, library))
    discover_usual(toolchains, cancel);
  struct installation found = {0};
  if (toolchains_find_library(toolchains, library))
    return;
  if (!installation_in(prefix, cancel, &found) || !file_same(found.library, library)) {
    installation_free(&found);
    found = (struct installation){xstrdup(prefix), .tool_folder = xstrdup(""),
                                  .library = xstrdup(library)};
  }
  toolchains_add(toolchains, &found);
}
