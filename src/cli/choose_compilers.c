#include "cli/choose_compilers.h"

#include "process/program.h"
#include "reduce/attempts.h"
#include "support/error.h"
#include "toolchain/discovery.h"
#include "toolchain/tool_info.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

// Its version is known once engines_test_new() has run. `library` may be NULL.
static struct engine *engine_of(const struct engines *engines, const char *library) {
  struct engine *engine = library ? engines_find_library(engines, library) : NULL;
  bool is_sound = engine && !engine_is_stale(engine) && access(engine->path, X_OK) == 0;
  return is_sound ? engine : NULL;
}

static bool refuse_release(const struct engines *engines, const char *name, char **error) {
  FREED_BY(list_free) struct list names = {0};
  for (size_t i = 0; i < engines->count; i++)
    list_add(&names, engines->items[i].name);
  FREED char *known = list_join(&names, ", "), *reasons = list_join(&engines->passed_over, "\n");
  return FAIL(error, "no engine for LLVM %s; %s%s%s%s", name,
              *known ? "there is " : "none was found", known, *reasons ? "\n" : "", reasons);
}

// A prefix whose library does not serve, or that has none, may still have an llc.
static bool choose_prefix(struct settings *settings, const struct cancel *cancel, char **error) {
  struct engines *engines = settings->engines;
  FREED char *library = discover_prefix(engines, settings->llvm, cancel);
  engines_test_new(engines, cancel);
  const struct engine *engine = library ? engines_find_library(engines, library) : NULL;
  if (engine) {
    settings->llvm = engine->name;
    return true;
  }
  struct command *command = &settings->command;
  char *tool = command->binary ? NULL : installation_tool_in(settings->llvm, command_tool(command));
  if (!tool && engines->passed_over.count)
    return refuse_release(engines, settings->llvm, error);
  if (!tool)
    return FAIL(error, "no engine for LLVM %s: it has neither lib/libLLVM.so nor bin/%s",
                settings->llvm, command_tool(command));
  command->binary = tool;
  settings->llvm = NULL;
  return true;
}

static bool choose_release(struct engines *engines, const char *name, const struct cancel *cancel,
                           char **error) {
  if (engines_find(engines, name))
    return true;
  discover_release(engines, (int)strtol(name, NULL, 10), cancel);
  discover_usual(engines, cancel);
  engines_test_new(engines, cancel);
  return engines_find(engines, name) || refuse_release(engines, name, error);
}

static bool choose_named(struct settings *settings, const struct cancel *cancel, char **error) {
  struct engines *engines = settings->engines;
  const char *release = settings->command.release;
  bool is_prefix = settings->llvm && !engines_find(engines, settings->llvm) &&
                   (strchr(settings->llvm, '/') || (!isdigit((unsigned char)*settings->llvm) &&
                                                    access(settings->llvm, F_OK) == 0));
  if (is_prefix ? !choose_prefix(settings, cancel, error)
                : settings->llvm && !choose_release(engines, settings->llvm, cancel, error))
    return false;
  if (release && !choose_release(engines, release, cancel, error))
    return false;
  bool agree = !settings->llvm || !release;
  for (size_t i = 0; !agree && i < engines->count; i++)
    agree = engine_matches(&engines->items[i], settings->llvm) &&
            engine_matches(&engines->items[i], release);
  return agree || FAIL(error, "--llvm %s and %s-%s name different releases", settings->llvm,
                       command_tool(&settings->command), release);
}

// One with a shared library joins the releases.
static bool add_other(struct settings *settings, const char *path, const struct cancel *cancel,
                      char **error) {
  FREED char *binary = program_find(path);
  if (!binary)
    return FAIL(error, "--also: cannot run %s", path);
  FREED char *library = discover_tool(settings->engines, binary, cancel);
  engines_test_new(settings->engines, cancel);
  if (!engine_of(settings->engines, library) &&
      list_adopt_once(&settings->also.binaries, xstrdup(binary)))
    list_adopt(&settings->also.versions, tool_info_version(binary, cancel));
  return true;
}

// Returns its library, or NULL. Without one, a library of its release is the best editor.
static char *meet_binary(struct settings *settings, const struct cancel *cancel) {
  struct engines *engines = settings->engines;
  char *library = discover_tool(engines, settings->command.binary, cancel);
  engines_test_new(engines, cancel);
  const struct engine *own = engine_of(engines, library);
  settings->program_version =
      own ? xstrdup(own->version) : tool_info_version(settings->command.binary, cancel);
  int release = (int)strtol(settings->program_version, NULL, 10);
  FREED char *number = xformat("%d", release);
  if (!engines_find(engines, number)) {
    discover_release(engines, release, cancel);
    discover_usual(engines, cancel);
  }
  return library;
}

// A release, a prefix, or an llc or opt.
static bool choose_good(struct options *options, const struct cancel *cancel, char **error) {
  struct engines *engines = options->settings.engines;
  struct good_compiler *good = &options->good;
  const char *name = options->good_name;
  bool is_release = isdigit((unsigned char)*name) && !strchr(name, '/');
  if (is_release && !choose_release(engines, name, cancel, error))
    return false;
  char *binary =
      is_release ? NULL : installation_tool_in(name, command_tool(&options->settings.command));
  binary = binary || is_release ? binary : program_find(name);
  if (!is_release && !binary)
    return FAIL(error, "--good: %s is no release, prefix or program", name);
  good->binary = binary;
  FREED char *library = binary ? discover_tool(engines, binary, cancel) : NULL;
  if (binary) // one of them is to edit
    discover_usual(engines, cancel);
  engines_test_new(engines, cancel);
  good->library = library ? xstrdup(library) : NULL;
  return true;
}

// Engines move in their list until all are found.
static void settle_good(struct options *options, const struct cancel *cancel) {
  struct engines *engines = options->settings.engines;
  struct good_compiler *good = &options->good;
  struct engine *engine =
      good->binary ? engine_of(engines, good->library) : engines_find(engines, options->good_name);
  good->version = engine ? xstrdup(engine->version) : tool_info_version(good->binary, cancel);
  good->compiler =
      engine ? compiler_in_other_engine(engine) : compiler_of_binary(good->binary, good->version);
  good->compiler.binary = good->binary;
  good->engine_folder = engines->folder;
  if (engine)
    engine_wake(engine);
}

bool choose_compilers(struct options *options, const struct cancel *cancel, char **error) {
  struct settings *settings = &options->settings;
  if (options->subcommand == SUBCOMMAND_COLLECT ||
      (options->listing && options->listing != LIST_LLVM && options->listing != LIST_GPUS))
    return true;
  engines_test_new(settings->engines, cancel);
  if (!choose_named(settings, cancel, error) ||
      (settings->good && !choose_good(options, cancel, error)))
    return false;
  for (size_t i = 0; i < options->also.count; i++)
    if (!add_other(settings, options->also.items[i], cancel, error))
      return false;
  FREED char *library = settings->command.binary ? meet_binary(settings, cancel) : NULL;
  bool has_matrix = options->matrix || options->report || options->subcommand == SUBCOMMAND_TRIAGE;
  if (has_matrix || options->listing == LIST_LLVM ||
      (!attempts_asked_llvm(settings) && !settings->command.binary))
    discover_usual(settings->engines, cancel);
  engines_test_new(settings->engines, cancel);
  settings->own_engine = settings->forbids_shortcuts ? NULL : engine_of(settings->engines, library);
  if (settings->good)
    settle_good(options, cancel);
  return true;
}
