#include "domain/domain.h"

#include "syntax/command_flags.h"
#include "syntax/pipeline.h"

#include <stdlib.h>
#include <string.h>

enum { FLAGS, FEATURES, PIPELINE, FRILLS, FLAG_PASSES };

static const struct pass_info passes[FLAG_PASSES] = {
    [FLAGS] = {.name = "flags", .mode = MODE_SETS},
    [FEATURES] = {.name = "features", .mode = MODE_SETS},
    [PIPELINE] = {.name = "pipeline", .mode = MODE_SETS},
    [FRILLS] = {.name = "adaptors", .mode = MODE_SETS, .first_phase = 2}};

struct flags_domain {
  struct domain base;
  const struct testcase *current;
  uint32_t *weights; // zeros: all sites are equal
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

// A test names its target and its passes, and opt must print text.
static bool is_site(const char *word) {
  static const char *const needed[] = {"-mtriple=*", "-mcpu=*", "-S", "-run-pass=*", "-start-*"};
  return !MATCHES_ANY(needed, word);
}

// The flag that lists passes, or NULL.
static char **pipeline_flag(const struct command *command) {
  for (size_t i = command->flags.count; i--;)
    if (starts_with(command->flags.items[i], "-passes=") ||
        starts_with(command->flags.items[i], "-run-pass="))
      return &command->flags.items[i];
  return NULL;
}

static enum pipeline_part part_of(size_t pass) {
  return pass == PIPELINE ? PIPELINE_PASS : PIPELINE_FRILL;
}

static size_t count_parts(const struct command *command, size_t pass) {
  char **flag = pipeline_flag(command);
  size_t count = flag ? pipeline_count(strchr(*flag, '=') + 1, part_of(pass)) : 0;
  return pass == PIPELINE && count == 1 ? 0 : count;
}

static void remove_parts(struct command *command, const struct trial *trial) {
  char **flag = pipeline_flag(command);
  const char *pipeline = strchr(*flag, '=') + 1;
  size_t count = count_parts(command, trial->pass);
  FREED bool *goes = xcalloc(count, sizeof *goes);
  for (size_t i = 0; i < count; i++)
    goes[i] = trial_has_site(trial, count - 1 - i);
  FREED char *rest = pipeline_without(pipeline, part_of(trial->pass), goes);
  replace_string(flag, xformat("%.*s%s", (int)(pipeline - *flag), *flag, rest));
}

static bool set_current(struct domain *domain, const struct testcase *current, char **error) {
  (void)error;
  ((struct flags_domain *)domain)->current = current;
  return true;
}

static uint64_t size(const struct testcase *testcase) {
  FREED_BY(list_free) struct list features = words_of(testcase->command, FEATURES);
  return testcase->command->flags.count + features.count +
         count_parts(testcase->command, PIPELINE) + count_parts(testcase->command, FRILLS);
}

static bool list(struct domain *domain, size_t pass, const uint32_t **weights, size_t *count) {
  struct flags_domain *own = (struct flags_domain *)domain;
  if (!own->weights) // the first command is the longest
    own->weights = xcalloc(size(own->current), sizeof *own->weights);
  FREED_BY(list_free) struct list words = words_of(own->current->command, pass);
  *weights = own->weights;
  *count = 0;
  for (size_t i = 0; i < words.count; i++)
    *count += is_site(words.items[i]);
  if (pass >= PIPELINE)
    *count = count_parts(own->current->command, pass);
  return true;
}

// Sites count from the last word, which is the likeliest to have been added in passing.
static struct candidate make(struct domain *domain, const struct trial *trial, enum child_use use) {
  (void)use;
  struct flags_domain *own = (struct flags_domain *)domain;
  struct command *command = xcalloc(1, sizeof *command);
  *command = command_copy(own->current->command);
  ARRAY_PUSH(own->commands, command);
  FREED_BY(list_free) struct list features = words_of(command, FEATURES);
  struct list *words = trial->pass == FLAGS ? &command->flags : &features;
  if (trial->pass >= PIPELINE)
    remove_parts(command, trial);
  for (size_t i = words->count, site = 0; trial->pass < PIPELINE && i--;)
    if (is_site(words->items[i]) && trial_has_site(trial, site++))
      list_remove(words, i);
  if (trial->pass == FEATURES)
    flags_set_features(&command->flags, &features);
  struct candidate candidate = {.testcase = {.command = command, .is_printed = true}};
  text_append(&candidate.testcase.module, own->current->module.data, own->current->module.length);
  return candidate;
}

static void free_domain(struct domain *domain) {
  struct flags_domain *own = (struct flags_domain *)domain;
  for (size_t i = 0; i < own->commands.count; i++) {
    command_free(own->commands.items[i]);
    free(own->commands.items[i]);
  }
  free(own->commands.items);
  free(own->weights);
  free(own);
}

struct domain *domain_of_flags(void) {
  struct flags_domain *own = xcalloc(1, sizeof *own);
  own->base =
      (struct domain){passes, FLAG_PASSES, set_current, list, make, size, .free = free_domain};
  return &own->base;
}
