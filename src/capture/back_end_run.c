#include "capture/back_end_run.h"

#include "capture/fields.h"
#include "input/find_commands.h"
#include "input/gunzip.h"
#include "input/load.h"
#include "input/release_hint.h"
#include "protocol/front_ends.h"
#include "support/clock.h"
#include "support/file.h"
#include "syntax/command_flags.h"
#include "syntax/gpus.h"
#include "syntax/tokens.h"

#include <glob.h>
#include <libgen.h>
#include <string.h>

enum { MAX_GPUS = 8, MAX_SEARCHED_BYTES = 16 << 20, ASSEMBLY_FILE = 0 };

// What is known of the target machine. A string is NULL if it is not known.
struct target {
  char *triple, *gpu, *features;
  bool emits_assembly;
  const struct caching_front_end *front_end;
  char *kept_path; // The file in which `front_end` has kept the module.
};

static void target_free(struct target *target) {
  free(target->triple);
  free(target->gpu);
  free(target->features);
  free(target->kept_path);
}

struct back_end_run *back_end_run_take(struct capture_message *message) {
  struct back_end_run *run = xcalloc(1, sizeof *run);
  *run = (struct back_end_run){message->process, message->header.thread, message->payload,
                               .started = clock_seconds()};
  message->process = (struct watched_process){0};
  message->payload = (struct text){0};
  return run;
}

static struct target read_fields(const struct back_end_run *run, struct input *input) {
  struct target target = {0};
  struct capture_field field;
  const char *bytes;
  for (size_t at = 0; (bytes = fields_next(&run->fields, &at, &field));) {
    char **strings[] = {[BACK_END_LIBRARY] = &input->build.library,
                        [BACK_END_TRIPLE] = &target.triple,
                        [BACK_END_GPU] = &target.gpu,
                        [BACK_END_FEATURES] = &target.features,
                        [BACK_END_KEPT_MODULE] = &target.kept_path};
    if (field.tag < COUNT_OF(strings) && field.length)
      replace_string(strings[field.tag], xstrndup(bytes, field.length));
    if (field.tag == BACK_END_KEPT_MODULE && field.number < CACHING_FRONT_END_COUNT)
      target.front_end = &caching_front_ends[field.number];
    if (field.tag == BACK_END_FILE_TYPE)
      target.emits_assembly = field.number == ASSEMBLY_FILE;
    if (field.tag == BACK_END_MODULE)
      text_append(&input->module, bytes, field.length);
  }
  char **paths[] = {&input->build.library, &target.kept_path};
  for (size_t i = 0; i < COUNT_OF(paths); i++) {
    FREED char *path = *paths[i] ? watched_process_path(&run->process, *paths[i]) : NULL;
    replace_string(paths[i], path ? realpath(path, NULL) : NULL);
  }
  return target;
}

static void add_gpus_of_file(const char *path, struct list *gpus) {
  FREED_BY(text_free) struct text content = {0};
  FREED char *error = NULL;
  if (!file_is_special(path) && file_read(path, MAX_SEARCHED_BYTES, &content, &error) &&
      content.data)
    gpus_add_named_in(content.data, gpus);
}

// Returns the GPUs that the run may be for. The hook of LLVM's pass manager is not told the GPU, so
// the names of GPUs are looked for in the files beside the module, or else in the process's
// command, the files that the command names, and its environment.
static struct list guess_gpus(const struct watched_process *process, const struct target *target) {
  struct list gpus = {0};
  FREED char *kept = target->kept_path ? xstrdup(target->kept_path) : NULL,
             *pattern = kept ? xformat("%s/*", dirname(kept)) : NULL;
  glob_t beside;
  if (pattern && glob(pattern, 0, NULL, &beside) == 0) {
    for (size_t i = 0; i < beside.gl_pathc; i++)
      add_gpus_of_file(beside.gl_pathv[i], &gpus);
    globfree(&beside);
  }
  if (gpus.count)
    return gpus;
  FOR_ITEMS(word, process->arguments)
    gpus_add_named_in(*word, &gpus);
  for (size_t i = 1; i < process->arguments.count; i++) {
    FREED char *path = watched_process_path(process, process->arguments.items[i]);
    add_gpus_of_file(path, &gpus);
  }
  FOR_ITEMS(variable, process->environment)
    gpus_add_named_in(*variable, &gpus);
  return gpus;
}

static void add_command(const struct target *target, const char *gpu, char level,
                        bool has_global_isel, struct input *input) {
  const struct caching_front_end *row = target->front_end;
  const char *features = row && starts_with(gpu, row->gpus) ? row->features : target->features;
  FREED_BY(list_free) struct list words = {0};
  list_add(&words, "llc");
  if (target->triple)
    list_adopt(&words, xformat("-mtriple=%s", target->triple));
  if (*gpu)
    list_adopt(&words, xformat("-mcpu=%s", gpu));
  if (features)
    list_adopt(&words, xformat("-mattr=%s", features));
  list_adopt(&words, xformat("-O%c", level));
  if (has_global_isel)
    list_add(&words, "-global-isel");
  if (!target->emits_assembly)
    list_add(&words, "-filetype=obj");
  commands_add_words(&words, input);
}

// No hook is told the level or the selector. So there is a command for each level, and the first
// under which the module fails as the process did will be taken.
static void add_commands(const struct watched_process *process, const struct target *target,
                         struct input *input) {
  static const char *const of_global_isel[] = {
      " G_",     "unable to translate", "unable to lower", "IRTranslator", "'Legalizer'",
      "RegBank", "InstructionSelect"};
  FREED_BY(list_free) struct list gpus = {0};
  if (target->triple)
    list_add(&gpus, target->gpu ? target->gpu : "");
  else
    gpus = guess_gpus(process, target);
  if (!gpus.count) // The functions may name their GPU themselves.
    list_add(&gpus, "");
  bool has_global_isel = input->build.shown && CONTAINS_ANY(input->build.shown, of_global_isel);
  const char *levels = target->front_end ? (char[]){target->front_end->level, '\0'} : "2301";
  for (const char *level = levels; *level; level++)
    for (size_t i = 0; i < gpus.count && i < MAX_GPUS; i++)
      add_command(target, gpus.items[i], *level, has_global_isel, input);
}

// Returns the release of the LLVM inside a library that the process has loaded, or NULL.
static char *release_inside(const struct watched_process *process, const char *holder) {
  FREED char *path = watched_process_find_library(process, holder);
  return path ? release_from_program_file(path) : NULL;
}

void back_end_run_extract(const struct back_end_run *run, struct input *input) {
  FREED_BY(input_free) struct input taken = {0};
  FREED_BY(target_free) struct target target = read_fields(run, &taken);
  FREED char *error = NULL;
  if (target.kept_path && (!gunzip_file(target.kept_path, NULL, &taken.module, &error) ||
                           !strstr(taken.module.data, "target triple = \"amdg")))
    return;
  // A clang or llc that has read from a pipe has told its command. If it has read MIR, then the
  // module is only a part of that.
  const struct command *told = input->commands.items;
  if (!taken.module.length ||
      (told && (!command_selects_instructions(told) || flags_get(&told->flags, "x"))))
    return;
  input->module = taken.module;
  taken.module = (struct text){0};
  struct build_facts *build = &input->build;
  replace_string(&build->why_no_module, NULL);
  if (told)
    return;
  replace_string(&build->library, taken.build.library ? xstrdup(taken.build.library) : NULL);
  replace_string(&build->front_end, xstrdup(target.front_end ? target.front_end->name
                                                             : basename(run->process.program)));
  replace_string(&build->toolchain, xstrdup(build->front_end));
  if (target.front_end)
    replace_string(&input->release, release_inside(&run->process, target.front_end->llvm_holder));
  add_commands(&run->process, &target, input);
  if (!target.front_end)
    list_adopt(&input->notes,
               xformat("the optimization level of %s is not known, so the first that "
                       "shows its failure is taken",
                       build->front_end));
}

void back_end_run_free(struct back_end_run *run) {
  if (!run)
    return;
  watched_process_free(&run->process);
  text_free(&run->fields);
  free(run);
}
