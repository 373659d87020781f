#include "report/recipe.h"

#include "input/target_flags.h"
#include "report/portable.h"
#include "report/result.h"
#include "support/flags.h"

#include <stdlib.h>
#include <string.h>

void recipe_get_features(const struct list *flags, struct list *features) {
  char *joined = flags_features(flags);
  list_add_split(features, joined, ",");
  free(joined);
}

void recipe_set_features(struct list *flags, const struct list *features) {
  char *joined = list_join(features, ","), *flag = xformat("-mattr=%s", joined);
  if (features->count)
    flags_set(flags, flag);
  else
    flags_remove(flags, "mattr");
  free(flag);
  free(joined);
}

struct command recipe_command(const struct command *given, const char *triple, const char *gpu) {
  const char *given_triple = flags_get(&given->flags, "mtriple");
  struct command command = {.is_opt = given->is_opt};
  list_adopt(&command.flags, xformat("-mtriple=%s", given_triple ? given_triple : triple));
  gpu = *gpu ? gpu : flags_get(&given->flags, "mcpu");
  if (gpu)
    list_adopt(&command.flags, xformat("-mcpu=%s", gpu));
  for (size_t i = 0; i < given->flags.count; i++) {
    const char *flag = given->flags.items[i];
    if (!flag_value(flag, "mtriple") && !flag_value(flag, "mcpu") &&
        !flag_value(flag, "disable-output"))
      list_add(&command.flags, flag);
  }
  if (command.is_opt)
    flags_set(&command.flags, "-S");
  return command;
}

// Takes the command, and makes it the recipe's if the failure stays.
static bool try_command(struct recipe *recipe, struct command command, const char *module) {
  bool holds = probe_run(&recipe->probe, &command, module, NULL) == OUTCOME_SAME;
  command_free(holds ? &recipe->command : &command);
  if (holds)
    recipe->command = command;
  return holds;
}

// Some failures show in the real tool alone. This also times the result, for the timeout.
static void calibrate(struct recipe *recipe, const struct finding *finding) {
  struct test test;
  bool holds = probe_run(&recipe->probe, &recipe->command, recipe->module, &test) == OUTCOME_SAME;
  if (holds)
    recipe->probe = probe_make(&finding->judge, recipe->probe.failure, test.compile_seconds,
                               recipe->probe.cancel);
  recipe->probe.distrusts_engines = !holds;
  test_free(&test);
}

static void move_target_to_flags(struct recipe *recipe, const char *gpu, int release) {
  struct portable portable = portable_make(recipe->module);
  struct command command = recipe_command(&recipe->command, "", gpu);
  target_flags_set_gpu(&command.flags, gpu, release);
  recipe_get_features(&command.flags, &portable.features);
  recipe_set_features(&command.flags, &portable.features);
  if (try_command(recipe, command, portable.module)) {
    free(recipe->module);
    recipe->module = xstrdup(portable.module);
  }
  portable_free(&portable);
}

static bool drop_flags(struct recipe *recipe) {
  bool dropped_any = false;
  for (size_t i = recipe->command.flags.count; i--;) {
    char *name = flag_name(recipe->command.flags.items[i]);
    bool is_kept = strcmp(name, "mtriple") == 0 || strcmp(name, "mcpu") == 0 ||
                   (recipe->command.is_opt && strcmp(name, "S") == 0);
    if (!is_kept) {
      struct command command;
      command_copy(&command, &recipe->command);
      list_remove(&command.flags, i);
      dropped_any |= try_command(recipe, command, recipe->module);
    }
    free(name);
  }
  return dropped_any;
}

static bool drop_features(struct recipe *recipe) {
  struct list features = {0};
  recipe_get_features(&recipe->command.flags, &features);
  size_t before = features.count;
  for (size_t i = before; features.count > 1 && i--;) {
    struct command command;
    command_copy(&command, &recipe->command);
    list_remove(&features, i);
    recipe_set_features(&command.flags, &features);
    try_command(recipe, command, recipe->module);
    list_free(&features);
    recipe_get_features(&recipe->command.flags, &features);
  }
  bool dropped_any = features.count < before;
  list_free(&features);
  return dropped_any;
}

struct recipe recipe_find(const struct finding *finding, const struct specimen *result,
                          const struct cancel *cancel) {
  struct recipe recipe = {
      .probe = probe_make(&finding->judge, &result->failure, finding->first_test_seconds, cancel),
      .command = recipe_command(&finding->command, finding->judge.triple, ""),
      .module = result_module(finding, result)};
  calibrate(&recipe, finding);
  move_target_to_flags(&recipe, finding->gpu, (int)strtol(finding->version, NULL, 10));
  // One flag may matter only beside another, so go on until none can go.
  while (drop_flags(&recipe) || drop_features(&recipe))
    continue;
  return recipe;
}

void recipe_free(struct recipe *recipe) {
  command_free(&recipe->command);
  free(recipe->module);
}
