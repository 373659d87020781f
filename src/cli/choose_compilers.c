#include "cli/choose_compilers.h"

#include "process/program.h"
#include "support/error.h"
#include "toolchain/discovery.h"
#include "toolchain/release.h"
#include "toolchain/tool_info.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

// Returns the release whose engine may compile in place of a program that uses `library`, or NULL
// if there is none. `library` may be NULL.
static struct toolchain *release_of(struct toolchains *all, const char *library,
                                    const struct cancel *cancel) {
  toolchains_test_new(all, cancel);
  struct toolchain *release = library ? toolchains_find_library(all, library) : NULL;
  return release && !release_is_stale(release) && release_is_usable(release) ? release : NULL;
}

// Returns the toolchain of an llc or opt, which includes the program's libLLVM if an engine can use
// that library.
static struct toolchain *toolchain_of_path(struct toolchains *all, const char *path,
                                           const struct cancel *cancel) {
  FREED char *library = discover_tool(all, path, cancel);
  struct toolchain *release = release_of(all, library, cancel);
  FREED char *version = release ? xstrdup(release->version) : tool_info_version(path, cancel);
  return toolchains_of_program(all, path, version, release);
}

// Fails with a message that lists the releases that were found, and why others were passed over.
static bool fail_unknown_release(const struct toolchains *all, const char *name, char **error) {
  FREED_BY(list_free) struct list names = {0};
  FOR_ITEMS(release, *all)
    list_add(&names, (*release)->name);
  FREED char *known = list_join(&names, ", "), *reasons = list_join(&all->passed_over, "\n");
  return FAIL(error, "LLVM %s was not found; %s%s%s%s", name,
              *known ? "install it, or choose one of "
                     : "install it, or name its folder with --llvm PREFIX",
              known, *reasons ? "\n" : "", reasons);
}

// Handles --llvm PREFIX. If no engine can use the prefix's libLLVM, or the prefix has none, then
// its llc or opt is chosen instead.
static bool choose_prefix(struct compiler_choice *choice, const struct cancel *cancel,
                          char **error) {
  struct toolchains *all = choice->toolchains;
  FREED char *library = discover_prefix(all, choice->llvm, cancel);
  toolchains_test_new(all, cancel);
  const struct toolchain *release = library ? toolchains_find_library(all, library) : NULL;
  if (release) {
    choice->llvm = release->name;
    return true;
  }
  struct command *command = &choice->command;
  char *tool = command->binary ? NULL : installation_tool_in(choice->llvm, command_tool(command));
  if (!tool && all->passed_over.count)
    return fail_unknown_release(all, choice->llvm, error);
  if (!tool)
    return FAIL(error, "%s holds no LLVM: it has neither lib/libLLVM.so nor bin/%s", choice->llvm,
                command_tool(command));
  command->binary = tool;
  choice->llvm = NULL;
  return true;
}

// Returns the toolchain of the named release, and searches the machine if necessary. That is an
// llc-N in PATH, as a program, if no engine serves the release.
static struct toolchain *require_release(struct toolchains *all, const char *name,
                                         const struct cancel *cancel, char **error) {
  bool is_number = !name[strspn(name, DIGITS)];
  // Each LLVM that is found has to be loaded, so the whole machine is searched last.
  if (is_number && !toolchains_find(all, name)) {
    discover_library_of_numbered_llc(all, (int)strtol(name, NULL, 10), cancel);
    toolchains_test_new(all, cancel);
  }
  if (!toolchains_find(all, name)) {
    discover_usual(all, cancel);
    toolchains_test_new(all, cancel);
  }
  struct toolchain *release = toolchains_find(all, name);
  if (!release && is_number)
    release = discover_numbered_llc_without_engine(all, (int)strtol(name, NULL, 10), cancel);
  if (!release)
    fail_unknown_release(all, name, error);
  return release;
}

// Makes sure that the release of --llvm, or that in a name such as llc-19, can compile. If only a
// program has that release, the command gets that program, unless it has one.
static bool choose_release(struct compiler_choice *choice, const char *name,
                           const struct cancel *cancel, char **error) {
  const struct toolchain *release = require_release(choice->toolchains, name, cancel, error);
  if (!release || !release->program)
    return release;
  if (choice->command.binary || (choice->llvm && strcmp(choice->llvm, name) != 0) ||
      (choice->command.release && strcmp(choice->command.release, name) != 0))
    return fail_unknown_release(choice->toolchains, name, error);
  choice->command.binary = binary_beside(release->program, &choice->command);
  choice->llvm = NULL;
  replace_string(&choice->command.release, NULL);
  return true;
}

// Finds the releases that the user has named, with --llvm or with a program such as llc-19, and
// checks that the two names agree.
static bool choose_named(struct compiler_choice *choice, const struct cancel *cancel,
                         char **error) {
  struct toolchains *all = choice->toolchains;

  // The argument of --llvm is a prefix if it looks like a path. A name that starts with a digit is
  // a release, even if a file has that name.
  bool is_prefix = choice->llvm && !toolchains_find(all, choice->llvm) &&
                   (strchr(choice->llvm, '/') ||
                    (!isdigit((unsigned char)*choice->llvm) && access(choice->llvm, F_OK) == 0));
  if (is_prefix ? !choose_prefix(choice, cancel, error)
                : choice->llvm && !choose_release(choice, choice->llvm, cancel, error))
    return false;
  if (choice->command.release && !choose_release(choice, choice->command.release, cancel, error))
    return false;
  const char *of_program = choice->command.release;
  bool agree = !choice->llvm || !of_program;
  FOR_ITEMS(release, *all)
    agree =
        agree || (release_matches(*release, choice->llvm) && release_matches(*release, of_program));
  return agree || FAIL(error, "--llvm %s and %s-%s name different releases; give only one of them",
                       choice->llvm, command_tool(&choice->command), of_program);
}

// Adds a program of --also to the matrix. A program whose libLLVM an engine can use is among the
// releases already, and needs no entry of its own.
static bool add_also_program(struct compiler_choice *choice, const char *name,
                             const struct cancel *cancel, char **error) {
  FREED char *path = program_find(name);
  if (!path)
    return FAIL(error, "--also: cannot run %s; give the path of an llc", name);
  struct toolchain *other = toolchain_of_path(choice->toolchains, path, cancel);
  bool is_listed = other->library;
  FOR_ITEMS(earlier, choice->also)
    is_listed |= *earlier == other;
  if (!is_listed)
    ARRAY_PUSH(choice->also, other);
  return true;
}

// Chooses the user's own llc or opt as the toolchain. This also looks for a libLLVM of the
// program's release, which is the best one to edit with if the program has none of its own.
static void choose_program(struct settings *settings, const struct cancel *cancel) {
  struct toolchains *all = settings->compilers.toolchains;
  struct toolchain *program = toolchain_of_path(all, settings->compilers.command.binary, cancel);
  FREED char *number = xformat("%d", program->release);
  if (!toolchains_find(all, number))
    discover_usual(all, cancel);
  // Under --no-shortcuts the program gets no library, so that no engine compiles in its place.
  settings->compilers.program =
      settings->forbids_shortcuts
          ? toolchains_of_program(all, program->program, program->version, NULL)
          : program;
}

// The argument of --good is a release, a prefix, or an llc or opt.
static bool choose_good(struct compiler_choice *choice, const char *name,
                        const struct cancel *cancel, char **error) {
  struct toolchains *all = choice->toolchains;
  if (isdigit((unsigned char)*name) && !strchr(name, '/')) {
    choice->good = require_release(all, name, cancel, error);
    if (!choice->good)
      return false;
  } else {
    FREED char *in_prefix = installation_tool_in(name, command_tool(&choice->command)),
               *path = in_prefix ? xstrdup(in_prefix) : program_find(name);
    if (!path)
      return FAIL(error,
                  "--good: %s was not found; give a release of --list-llvm, the folder of an LLVM, "
                  "or the path of an llc",
                  name);
    choice->good = toolchain_of_path(all, path, cancel);
    discover_usual(all, cancel); // Editing may need a release as old as that program.
    toolchains_test_new(all, cancel);
  }
  // The good compiler's engine starts now, so that its LLVM loads while the input is read.
  if (choice->good->library)
    release_start_loading(choice->good->library);
  return true;
}

bool choose_compilers(struct options *options, const struct cancel *cancel, char **error) {
  struct compiler_choice *choice = &options->settings.compilers;
  // `collect` looks for LLVMs only once it has a failure to save, and most listings need none.
  if (options->subcommand == SUBCOMMAND_COLLECT ||
      (options->listing && options->listing != LIST_LLVM && options->listing != LIST_GPUS))
    return true;
  toolchains_test_new(choice->toolchains, cancel);
  if (!choose_named(choice, cancel, error) ||
      (options->good_name && !choose_good(choice, options->good_name, cancel, error)))
    return false;
  FOR_ITEMS(name, options->also)
    if (!add_also_program(choice, *name, cancel, error))
      return false;
  if (choice->command.binary)
    choose_program(&options->settings, cancel);
  // The machine is searched only if the run may use every release: for a matrix or an explanation,
  // which each report has, for --list-llvm, or because the user has named no compiler.
  bool has_matrix = options->matrix || options->explain || options->report ||
                    options->subcommand == SUBCOMMAND_TRIAGE;
  bool uses_every_release = has_matrix || options->listing == LIST_LLVM ||
                            (!choice_asked_llvm(choice) && !choice->program);
  toolchains_test_new(choice->toolchains, cancel);
  if (uses_every_release)
    discover_all(choice->toolchains, cancel);
  return true;
}
