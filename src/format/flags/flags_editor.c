#include "format/flags/flags_editor.h"

#include "syntax/command_flags.h"
#include "syntax/pipeline.h"

#include <stdlib.h>
#include <string.h>

// These are the editor's own passes. They remove a flag, a feature of -mattr, one of LLVM's passes
// from a pipeline, and an adaptor such as the `function(...)` around such passes.
enum { FLAGS, FEATURES, PIPELINE, ADAPTORS, FLAG_PASSES };

// MODE_SETS lets the search remove many sites at once. Adaptors wait for a later phase of the
// search, when most of the passes inside them are gone.
static const struct pass_info passes[FLAG_PASSES] = {
    [FLAGS] = {.name = "flags", .mode = MODE_SETS},
    [FEATURES] = {.name = "features", .mode = MODE_SETS},
    [PIPELINE] = {.name = "pipeline", .mode = MODE_SETS},
    [ADAPTORS] = {.name = "adaptors", .mode = MODE_SETS, .first_phase = 2}};

struct flags_editor {
  struct editor base;
  uint32_t *weights; // The weights are all zero, as all sites are equal.
  ARRAY(struct command *) commands;
};

static struct list words_of(const struct command *command, size_t pass) {
  struct list words = {0};
  if (pass == FEATURES)
    flags_list_features(&command->flags, &words);
  else
    list_add_all(&words, &command->flags);
  return words;
}

// Whether a flag or a feature may be removed. A test must name its target and its passes, and opt
// must print text.
static bool is_removable(const char *word) {
  static const char *const needed[] = {"-mtriple=*", "-mcpu=*", "-S", "-run-pass=*", "-start-*"};
  return !MATCHES_ANY(needed, word);
}

// Returns the last flag that lists LLVM's passes, or NULL.
static char **pipeline_flag(const struct command *command) {
  for (size_t i = command->flags.count; i--;)
    if (starts_with(command->flags.items[i], "-passes=") ||
        starts_with(command->flags.items[i], "-run-pass="))
      return &command->flags.items[i];
  return NULL;
}

static enum pipeline_part part_of(size_t pass) {
  return pass == PIPELINE ? PIPELINE_PASS : PIPELINE_ADAPTOR;
}

// Counts the passes or the adaptors of the pipeline that may be removed. A sole pass must stay.
static size_t count_parts(const struct command *command, size_t pass) {
  char **flag = pipeline_flag(command);
  size_t count = flag ? pipeline_count(strchr(*flag, '=') + 1, part_of(pass)) : 0;
  return pass == PIPELINE && count == 1 ? 0 : count;
}

static void remove_parts(struct command *command, const struct trial *trial) {
  char **flag = pipeline_flag(command);
  const char *pipeline = strchr(*flag, '=') + 1;
  size_t count = count_parts(command, trial->pass);
  FREED bool *is_removed = xcalloc(count, sizeof *is_removed);
  for (size_t i = 0; i < count; i++)
    // Sites are numbered from the end of the pipeline, as they are for flags.
    is_removed[i] = trial_has_site(trial, count - 1 - i);
  FREED char *rest = pipeline_without(pipeline, part_of(trial->pass), is_removed);
  replace_string(flag, xformat("%.*s%s", (int)(pipeline - *flag), *flag, rest));
}

// There is nothing to prepare, as each call reads the current command.
static bool load(struct editor *editor, const struct cancel *cancel, char **error) {
  (void)editor, (void)cancel, (void)error;
  return true;
}

static uint64_t size(const struct testcase *testcase) {
  FREED_BY(list_free) struct list features = words_of(testcase->command, FEATURES);
  return testcase->command->flags.count + features.count +
         count_parts(testcase->command, PIPELINE) + count_parts(testcase->command, ADAPTORS);
}

static bool list(struct editor *editor, size_t pass, const uint32_t **weights, size_t *count) {
  struct flags_editor *own = (struct flags_editor *)editor;
  if (!own->weights) // The first command is the longest, so this array is large enough.
    own->weights = xcalloc(size(own->base.current), sizeof *own->weights);
  FREED_BY(list_free) struct list words = words_of(own->base.current->command, pass);
  *weights = own->weights;
  *count = 0;
  for (size_t i = 0; i < words.count; i++)
    *count += is_removable(words.items[i]);
  if (pass >= PIPELINE)
    *count = count_parts(own->base.current->command, pass);
  return true;
}

// Sites are numbered from the last word, which is the likeliest to have been added in passing.
static struct candidate make(struct editor *editor, const struct trial *trial,
                             const struct run_request *next_run) {
  (void)next_run;
  struct flags_editor *own = (struct flags_editor *)editor;
  struct command *command = xcalloc(1, sizeof *command);
  *command = command_copy(own->base.current->command);
  ARRAY_PUSH(own->commands, command);
  FREED_BY(list_free) struct list features = words_of(command, FEATURES);
  struct list *words = trial->pass == FLAGS ? &command->flags : &features;
  if (trial->pass >= PIPELINE)
    remove_parts(command, trial);
  for (size_t i = words->count, site = 0; trial->pass < PIPELINE && i--;)
    if (is_removable(words->items[i]) && trial_has_site(trial, site++))
      list_remove(words, i);
  if (trial->pass == FEATURES)
    flags_set_features(&command->flags, &features);
  // The candidate has the same module. It needs no bound on its size, as its command is always
  // shorter.
  struct candidate candidate = {.testcase = {.command = command, .is_printed = true}};
  text_append(&candidate.testcase.module, own->base.current->module.data,
              own->base.current->module.length);
  return candidate;
}

static void free_editor(struct editor *editor) {
  struct flags_editor *own = (struct flags_editor *)editor;
  for (size_t i = 0; i < own->commands.count; i++) {
    command_free(own->commands.items[i]);
    free(own->commands.items[i]);
  }
  free(own->commands.items);
  free(own->weights);
}

struct editor *flags_editor_create(void) {
  static const struct editor_kind kind = {.passes = passes,
                                          .pass_count = FLAG_PASSES,
                                          .load = load,
                                          .list = list,
                                          .make = make,
                                          .size = size,
                                          .free = free_editor};
  struct flags_editor *own = xcalloc(1, sizeof *own);
  own->base.kind = &kind;
  return &own->base;
}
