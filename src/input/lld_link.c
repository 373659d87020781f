#include "input/lld_link.h"

#include "diagnostics/shown_failure.h"
#include "input/find_commands.h"
#include "input/gunzip.h"
#include "input/response_files.h"
#include "support/error.h"
#include "support/file.h"

#include <ctype.h>
#include <dirent.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// "-flavor gnu" must be lld's first argument, so it is dropped here and run_link() adds its own.
struct list lld_arguments(char *const *arguments, const char *folder) {
  bool has_flavor = *arguments && strcmp(*arguments, "-flavor") == 0 && arguments[1];
  return response_files_expand(arguments + (has_flavor ? 2 : 0), folder);
}

// These are the options that lld's arguments pass on to LLVM's optimizer and back end.
struct lto_options {
  struct list flags;
  char codegen_level, optimizer_level;
  const char *pipeline; // The value of --lto-newpm-passes, or NULL.
  bool names_gpu;
};

// Returns the value of the argument at `*index` if that is the option `name`, and otherwise NULL.
// lld accepts one dash or two, and a value after `=` or in the next word, to which `*index` then
// moves.
static const char *value_of(const struct list *arguments, size_t *index, const char *name) {
  const char *word = arguments->items[*index], *next = arguments->items[*index + 1],
             *rest = *word == '-' ? after_prefix(word + strspn(word, "-"), name) : NULL;
  if (rest && !*rest && next) {
    ++*index;
    return next;
  }
  return rest && *rest == '=' ? rest + 1 : NULL;
}

// lld optimizes at level 2 by default, and its back end runs at the optimizer's level, but at least
// at 2, unless --lto-CGO gives another. The other options come through -mllvm or -plugin-opt.
static struct lto_options read_lto_options(const struct list *arguments) {
  struct lto_options options = {.optimizer_level = '2'};
  for (size_t i = 0; i < arguments->count && arguments->items[i]; i++) {
    const char *name = arguments->items[i] + strspn(arguments->items[i], "-"), *value;
    if (starts_with(name, "lto-CGO")) {
      options.codegen_level = name[strlen("lto-CGO")];
    } else if (starts_with(name, "lto-O")) {
      options.optimizer_level = name[strlen("lto-O")];
    } else if ((value = value_of(arguments, &i, "lto-newpm-passes"))) {
      options.pipeline = value;
    } else if ((value = value_of(arguments, &i, "mllvm")) ||
               (value = value_of(arguments, &i, "plugin-opt"))) {
      options.names_gpu |= starts_with(value, "mcpu=gfx") || starts_with(value, "-mcpu=gfx");
      if (*value == 'O' && isdigit((unsigned char)value[1]))
        options.optimizer_level = value[1];
      else if (*value == '-' || starts_with(value, "mcpu="))
        list_adopt(&options.flags, xformat("-%s", value + strspn(value, "-")));
    }
  }
  options.codegen_level = (char)(options.codegen_level            ? options.codegen_level
                                 : options.optimizer_level == '3' ? '3'
                                                                  : '2');
  return options;
}

bool lld_add_llc(const struct list *arguments, struct list *words) {
  struct lto_options options = read_lto_options(arguments);
  list_add(words, "llc");
  list_add_all(words, &options.flags);
  list_adopt(words, xformat("-O%c", options.codegen_level));
  list_add(words, "-filetype=obj");
  list_free(&options.flags);
  return options.names_gpu;
}

static void add_opt(const struct list *arguments, const char *pipeline, struct list *words) {
  struct lto_options options = read_lto_options(arguments);
  list_add(words, "opt");
  list_add_all(words, &options.flags);
  list_adopt(words, options.pipeline
                        ? xformat("-passes=%s", options.pipeline)
                        : xformat("-passes=%s<O%c>", pipeline, options.optimizer_level));
  list_free(&options.flags);
}

// Under --save-temps, lld saves each module at each stage, with these endings.
static const char linked[] = "linked.0.2.internalize.bc", imported[] = ".3.import.bc",
                  optimized[] = ".4.opt.bc";

struct list saved_modules(const char *folder, const char *ending) {
  // Each path is prefixed with its time in a fixed width, so that sorting the strings sorts by age.
  struct list stamped = {0};
  DIR *listing = opendir(folder);
  for (const struct dirent *entry; listing && (entry = readdir(listing));) {
    struct stat status;
    if (ends_with(entry->d_name, ending) &&
        fstatat(dirfd(listing), entry->d_name, &status, 0) == 0 && status.st_size)
      list_adopt(&stamped, xformat("%020lld%09ld %s/%s", (long long)status.st_mtim.tv_sec,
                                   status.st_mtim.tv_nsec, folder, entry->d_name));
  }
  if (listing)
    closedir(listing);
  list_sort(&stamped);
  FOR_ITEMS(path, stamped)
    replace_string(path, xstrdup(strchr(*path, ' ') + 1));
  return stamped;
}

// Runs the link with --save-temps. The ThinLTO cache is turned off, as it would hide a module from
// the link. A single thread keeps ThinLTO's modules in order.
static struct process_result run_link(const struct lld_link *link, const char *more_flags) {
  FREED_BY(list_free) struct list words = {0};
  list_add(&words, link->lld);
  list_add_split(&words, "-flavor gnu", " ");
  for (size_t i = 0; i < link->arguments->count; i++)
    if (!value_of(link->arguments, &i, "reproduce") &&
        !value_of(link->arguments, &i, "thinlto-cache-dir"))
      list_add(&words, link->arguments->items[i]);
  list_add_split(&words, more_flags, " ");
  list_add_split(&words, "--thinlto-jobs=1 --save-temps -o", " ");
  list_adopt(&words, xformat("%s/linked", link->scratch));
  return link->run(link->context, words.items, link->scratch);
}

static bool read_module(const char *path, struct input *input) {
  FREED char *error = NULL;
  text_free(&input->module);
  return gunzip_file(path, NULL, &input->module, &error);
}

// ThinLTO has a module for each input, so the whole link runs to see which module fails. After a
// crash, the failing module is the last that was saved. After an error the link goes on, but the
// message names the failing function.
static bool read_failing_module(const struct lld_link *link, struct input *input) {
  // The first link's modules are removed, so that only those which this link reaches are found.
  FREED_BY(list_free) struct list earlier = saved_modules(link->scratch, optimized);
  FOR_ITEMS(path, earlier)
    unlink(*path);
  FREED_BY(process_result_free) struct process_result result = run_link(link, /*more_flags=*/"");
  FREED_BY(list_free) struct list modules = saved_modules(link->scratch, optimized);
  FREED char *function = shown_has_crash(result.diagnostics.data)
                             ? xstrdup("")
                             : shown_function(result.diagnostics.data);
  for (size_t i = 0; *function && i < modules.count; i++)
    if (read_module(modules.items[i], input) &&
        memmem(input->module.data, input->module.length, function, strlen(function)))
      return true;
  if (!modules.count || !read_module(modules.items[modules.count - 1], input))
    return false;
  const char *shown = input->build.shown ? input->build.shown : "";
  FREED char *first = shown_function(shown);
  input->build.has_foreign_error =
      *first && shown_has_crash(shown) &&
      !memmem(input->module.data, input->module.length, first, strlen(first));
  return true;
}

// Reads the module on which the optimizer failed, which is the last that lld saved before
// optimizing, and adds the words of an opt command to `command`.
static bool read_unoptimized_module(const struct lld_link *link, struct input *input,
                                    struct list *command) {
  FREED_BY(list_free)
  struct list thin = saved_modules(link->scratch, imported),
              whole = saved_modules(link->scratch, linked);
  const struct list *modules = thin.count ? &thin : &whole;
  if (!modules->count || !read_module(modules->items[modules->count - 1], input))
    return false;
  add_opt(link->arguments, thin.count ? "thinlto" : "lto", command);
  list_add(&input->notes, "lld fails in its optimizer, before the back end; the module is the "
                          "linked IR, and the command is opt");
  return true;
}

static bool explain_missing_module(const struct lld_link *link, const struct process_result *result,
                                   char **error) {
  const char *diagnostics = result->diagnostics.data;
  if (result->kind == PROCESS_TIMED_OUT)
    return FAIL(error, "%s did not get to its back end in %.0f s", link->lld, result->seconds);
  if (result->kind == PROCESS_NOT_RUN && !*diagnostics)
    return FAIL(error, "the link was stopped before %s had written its module", link->lld);
  if (strstr(diagnostics, "IO failure on output stream"))
    return FAIL(error, "%s cannot write its module to TMPDIR: %.*s", link->lld,
                (int)strcspn(diagnostics, "\n"), diagnostics);
  return FAIL(error, "%s links no bitcode%s%.*s", link->lld, *diagnostics ? ": " : "",
              (int)strcspn(diagnostics, "\n"), diagnostics);
}

// The first link skips the back end, which is slow and may never end. A whole module is saved after
// the optimizer, before it is split into partitions.
bool lld_link_extract(const struct lld_link *link, struct input *input, char **error) {
  FREED_BY(process_result_free)
  struct process_result result = run_link(link, "-mllvm -stop-before=pre-isel-intrinsic-lowering");
  FREED_BY(list_free) struct list modules = saved_modules(link->scratch, optimized), command = {0};
  const char *diagnostics = result.diagnostics.data;
  if (result.kind == PROCESS_NOT_RUN || result.kind == PROCESS_TIMED_OUT ||
      strstr(diagnostics, "IO failure on output stream"))
    return explain_missing_module(link, &result, error);
  // This link had no back end, so a crash in it is the optimizer's. Otherwise the back end is the
  // suspect, and only ThinLTO leaves several modules to choose from.
  if (result.kind != PROCESS_EXITED || shown_has_crash(diagnostics))
    read_unoptimized_module(link, input, &command);
  else if (modules.count == 1 ? read_module(*modules.items, input)
                              : modules.count && read_failing_module(link, input))
    lld_add_llc(link->arguments, &command);
  // The command is still empty if no module could be read.
  if (commands_add_words(&command, input))
    return true;
  text_free(&input->module);
  return explain_missing_module(link, &result, error);
}
