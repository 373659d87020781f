#include "pipeline/build_toolchain.h"

#include "process/program.h"
#include "support/error.h"
#include "support/file.h"
#include "toolchain/discovery.h"
#include "toolchain/release.h"
#include "toolchain/tool_info.h"

#include <libgen.h>
#include <string.h>

// Returns the path of an LLVM tool that is beside the user's program, or else in a matching
// release. Returns NULL if there is no such tool.
static char *find_tool(const void *context, const char *release, const char *name) {
  const struct compiler_choice *choice = context;
  FREED char *folder = choice->program ? xstrdup(choice->program->program) : NULL;
  FREED char *beside = folder ? xformat("%s/%s", dirname(folder), name) : NULL;
  char *tool = beside ? program_find(beside) : NULL;
  FOR_ITEMS(known, *choice->toolchains)
    if (!tool && release_matches(*known, choice->llvm ? choice->llvm : release))
      tool = release_tool(*known, name);
  return tool;
}

struct input_options input_options_for(const struct settings *settings, const char *clang,
                                       const struct cancel *cancel) {
  const double usual_link_seconds = 1800;
  return (struct input_options){clang, cancel, find_tool, &settings->compilers,
                                settings->time_limit_seconds > 0 ? settings->time_limit_seconds
                                                                 : usual_link_seconds};
}

static char *compiler_in(const char *folder) {
  FREED char *llc = xformat("%s/llc", folder), *clang = xformat("%s/clang", folder);
  char *found = program_find(llc);
  return found ? found : program_find(clang);
}

// Chooses the release. If the release has no llc, its clang is chosen to confirm the result.
static void use_release(struct compiler_choice *choice, struct toolchain *release) {
  FREED char *llc = release_tool(release, "llc"),
             *clang = llc ? NULL : release_tool(release, "clang");
  choice->llvm = release->name;
  if (clang)
    choice->program = toolchains_of_program(choice->toolchains, clang, release->version, release);
}

// Looks in the usual prefixes for an llc or clang of this release, such as a static build that has
// no engine, and chooses it. Unless `folder` is NULL, the tool must be in that folder.
static bool use_usual_prefix(struct compiler_choice *choice, const char *folder,
                             const char *release, const struct cancel *cancel) {
  FREED_BY(list_free) struct list prefixes = discover_prefixes();
  FOR_ITEMS(prefix, prefixes) {
    FREED char *llc = installation_tool_in(*prefix, "llc"),
               *tool = llc ? xstrdup(llc) : installation_tool_in(*prefix, "clang");
    FREED char *tool_folder_path =
        tool ? xstrndup(tool, (size_t)(strrchr(tool, '/') - tool)) : NULL;
    if (!tool || (folder && !file_same(tool_folder_path, folder)))
      continue;
    FREED char *version = tool_info_version(tool, cancel);
    if (release && strtol(version, NULL, 10) == strtol(release, NULL, 10)) {
      choice->program = toolchains_of_program(choice->toolchains, tool, version, NULL);
      return true;
    }
  }
  return false;
}

// Chooses the toolchain whose tools are in the folder of the build's compiler. Returns false if
// there is none.
static bool use_folder(struct compiler_choice *choice, const struct input *input,
                       const char *folder, const struct cancel *cancel) {
  FOR_ITEMS(release, *choice->toolchains) {
    bool has_right_release =
        input->build.is_trusted || !input->release || release_matches(*release, input->release);
    if (has_right_release && file_same((*release)->installation->tool_folder, folder) &&
        !release_is_stale(*release)) {
      use_release(choice, *release);
      return true;
    }
  }
  // No known release is in the folder. A program there is only run if the user's own command has
  // just run that compiler, as a file could name any program.
  FREED char *binary = input->build.is_trusted ? compiler_in(folder) : NULL,
             *version = binary ? tool_info_version(binary, cancel) : NULL;
  if (binary)
    choice->program = toolchains_of_program(choice->toolchains, binary, version, NULL);
  return binary || use_usual_prefix(choice, folder, input->release, cancel);
}

bool build_toolchain_choose(struct compiler_choice *choice, struct input *input,
                            const struct cancel *cancel, char **error) {
  const struct build_facts *build = &input->build;
  if (!build->toolchain || choice->program || choice_asked_llvm(choice))
    return true;
  // A front end is judged by its very library. Failing that, every release is tried, beginning with
  // its own, and must show the same failure.
  if (build->front_end) {
    struct toolchain *own =
        build->library ? toolchains_find_library(choice->toolchains, build->library) : NULL;
    choice->llvm = own && release_is_usable(own) ? own->name : NULL;
    return true;
  }
  FREED char *path = build->compiler ? realpath(build->compiler, NULL) : NULL;
  if (path && use_folder(choice, input, dirname(path), cancel))
    return true;
  // The build's own compiler is not usable, so any installation of the same release stands in.
  struct toolchain *release =
      input->release ? toolchains_find(choice->toolchains, input->release) : NULL;
  if (release)
    use_release(choice, release);
  else if (!use_usual_prefix(choice, NULL, input->release, cancel))
    return FAIL(
        error,
        "the module was built with %s (LLVM %s), which was not found here; name its installation "
        "with --llvm PREFIX",
        build->toolchain, input->release ? input->release : "of unknown release");
  if (build->compiler)
    list_adopt(&input->notes, xformat("the build's own compiler, %s, was not found or has no llc "
                                      "or clang beside it; another LLVM %s stands in",
                                      build->compiler, input->release));
  return true;
}
