#include "reduce/attempts.h"

#include "support/error.h"

#include <stdlib.h>

bool attempts_check_llvm(const struct engines *engines, const char *name, char **error) {
  FREED_BY(list_free) struct list names = {0};
  bool found = false;
  for (size_t i = 0; i < engines->count; i++) {
    found |= engine_matches(&engines->items[i], name);
    list_add(&names, engines->items[i].name);
  }
  FREED char *known = list_join(&names, ", ");
  return found || FAIL(error, "no engine for LLVM %s; this build has %s", name, known);
}

const char *attempts_asked_llvm(const struct settings *settings) {
  return settings->llvm ? settings->llvm : settings->command.release;
}

void attempts_wake_engine(const struct settings *settings) {
  for (size_t i = 0; attempts_asked_llvm(settings) && i < settings->engines->count; i++) {
    if (engine_matches(&settings->engines->items[i], attempts_asked_llvm(settings))) {
      engine_wake(&settings->engines->items[i]);
      return;
    }
  }
}

// Lower is sooner. Another binary reads IR of its own release or an older one, rarely a newer one.
static int rank_of(const struct settings *settings, const struct engine *engine,
                   const char *named) {
  int release = settings->program_version ? (int)strtol(settings->program_version, NULL, 10) : 0;
  if (release)
    return engine->release > release;
  return !named || !engine_matches(engine, named);
}

struct attempts attempts_plan(const struct settings *settings, const struct input *input) {
  static const struct command no_flags;
  bool is_own = !settings->has_command && input->commands.count;
  const struct command *commands = is_own                  ? input->commands.items
                                   : settings->has_command ? &settings->command
                                                           : &no_flags;
  const char *named = input->release ? input->release : commands->release,
             *asked = attempts_asked_llvm(settings);
  struct attempts plan = {.origin = is_own                  ? input->commands_origin
                                    : settings->has_command ? "the command line"
                                                            : NULL};
  for (int rank = 0; rank <= 1; rank++) {
    for (size_t i = 0; i < settings->engines->count; i++) {
      struct engine *engine = &settings->engines->items[i];
      if (rank_of(settings, engine, named) != rank || (asked && !engine_matches(engine, asked)))
        continue;
      for (size_t c = 0; c < (is_own ? input->commands.count : 1); c++)
        ARRAY_PUSH(plan, (struct attempt){.engine = engine, .command = &commands[c]});
    }
  }
  // `check` can do without an engine.
  if (settings->command.binary && !settings_have(settings, TRAIT_READS_MODULE))
    ARRAY_PUSH(plan, (struct attempt){.command = commands});
  return plan;
}
