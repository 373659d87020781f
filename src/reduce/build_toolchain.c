#include "reduce/build_toolchain.h"

#include "process/program.h"
#include "reduce/attempts.h"
#include "support/error.h"
#include "support/file.h"
#include "toolchain/discovery.h"
#include "toolchain/tool_info.h"

#include <libgen.h>
#include <string.h>

static char *find_tool(const void *context, const char *release, const char *name) {
  const struct settings *settings = context;
  FREED char *folder = settings->command.binary ? xstrdup(settings->command.binary) : NULL;
  FREED char *beside = folder ? xformat("%s/%s", dirname(folder), name) : NULL;
  char *tool = beside ? program_find(beside) : NULL;
  for (size_t i = 0; !tool && i < settings->engines->count; i++) {
    const struct engine *engine = &settings->engines->items[i];
    if (engine_matches(engine, settings->llvm ? settings->llvm : release))
      tool = engine_tool(engine, name);
  }
  return tool;
}

struct input_options input_options_for(const struct settings *settings, const char *clang,
                                       const struct cancel *cancel) {
  return (struct input_options){clang, cancel, find_tool, settings};
}

static char *compiler_in(const char *folder) {
  FREED char *llc = xformat("%s/llc", folder), *clang = xformat("%s/clang", folder);
  char *found = program_find(llc);
  return found ? found : program_find(clang);
}

static void use_binary(struct input_settings *own, char *binary, char *version) {
  own->settings.command.binary = own->binary = binary;
  own->settings.program_version = own->version = version;
}

static void use_engine(struct input_settings *own, struct engine *engine) {
  FREED char *llc = engine_tool(engine, "llc");
  char *clang = llc ? NULL : engine_tool(engine, "clang");
  own->settings.llvm = engine->name;
  if (clang) { // to confirm the result
    use_binary(own, clang, xstrdup(engine->version));
    own->settings.own_engine = engine;
  }
}

// A static installation in the usual places: the one in that folder, or else one of the release.
static bool use_usual(struct input_settings *own, const char *folder, const char *release,
                      const struct cancel *cancel) {
  FREED_BY(list_free) struct list prefixes = discover_prefixes();
  FOR_ITEMS(prefix, prefixes) {
    FREED char *llc = installation_tool_in(*prefix, "llc"),
               *tool = llc ? xstrdup(llc) : installation_tool_in(*prefix, "clang");
    FREED char *its_folder = tool ? xstrndup(tool, (size_t)(strrchr(tool, '/') - tool)) : NULL;
    if (!tool || (folder && !file_same(its_folder, folder)))
      continue;
    FREED char *version = tool_info_version(tool, cancel);
    if (release && strtol(version, NULL, 10) == strtol(release, NULL, 10)) {
      use_binary(own, xstrdup(tool), xstrdup(version));
      return true;
    }
  }
  return false;
}

static bool use_folder(struct input_settings *own, const struct input *input, const char *folder,
                       const struct cancel *cancel) {
  const struct engines *engines = own->settings.engines;
  for (size_t i = 0; i < engines->count; i++) {
    bool is_its_release = input->build.is_trusted || !input->release ||
                          engine_matches(&engines->items[i], input->release);
    if (is_its_release && file_same(engines->items[i].installation.tool_folder, folder) &&
        !engine_is_stale(&engines->items[i])) {
      use_engine(own, &engines->items[i]);
      return true;
    }
  }
  char *binary = input->build.is_trusted ? compiler_in(folder) : NULL;
  if (binary)
    use_binary(own, binary, tool_info_version(binary, cancel));
  return binary || use_usual(own, folder, input->release, cancel);
}

bool input_settings_take_toolchain(struct input_settings *own, struct input *input,
                                   const struct cancel *cancel, char **error) {
  const struct build_facts *build = &input->build;
  if (!build->toolchain || own->settings.command.binary || attempts_asked_llvm(&own->settings))
    return true;
  FREED char *path = build->compiler ? realpath(build->compiler, NULL) : NULL;
  if (path && use_folder(own, input, dirname(path), cancel))
    return true;
  struct engine *engine =
      input->release ? engines_find(own->settings.engines, input->release) : NULL;
  if (engine)
    use_engine(own, engine);
  else if (!use_usual(own, NULL, input->release, cancel))
    return FAIL(error,
                "it was built with %s (LLVM %s), which was not found here; name its installation "
                "with --llvm PREFIX",
                build->toolchain, input->release ? input->release : "of unknown release");
  if (build->compiler)
    list_adopt(&input->notes, xformat("the build's own compiler, %s, was not found or has no llc "
                                      "or clang beside it; another LLVM %s stands in",
                                      build->compiler, input->release));
  return true;
}

void input_settings_free(struct input_settings *own) {
  free(own->binary);
  free(own->version);
}
