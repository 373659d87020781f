#include "reduce/attempts.h"

#include "support/error.h"

#include <stdlib.h>
#include <unistd.h>

const char *attempts_asked_llvm(const struct settings *settings) {
  return settings->llvm ? settings->llvm : settings->command.release;
}

void attempts_wake_engine(const struct settings *settings) {
  const char *asked = attempts_asked_llvm(settings);
  struct engine *engine = asked ? engines_find(settings->engines, asked) : settings->own_engine;
  if (engine)
    engine_wake(engine);
}

// A binary reads IR of its own release or an older one, rarely a newer one. What the nearest
// release on either side cannot read, those beyond it cannot either.
struct editors attempts_editors(const struct settings *settings) {
  const char *asked = attempts_asked_llvm(settings);
  int release = (int)strtol(settings->program_version, NULL, 10);
  struct engine *older = settings->own_engine, *newer = NULL;
  struct editors editors = {0};
  for (size_t i = 0; i < settings->engines->count; i++) {
    struct engine *engine = &settings->engines->items[i];
    if (access(engine->path, F_OK) != 0)
      continue;
    if (asked ? engine_matches(engine, asked) : !release)
      ARRAY_PUSH(editors, engine);
    else if (engine->release > release)
      newer = engine;
    else if (!older)
      older = engine;
  }
  if (older && release && !asked)
    ARRAY_PUSH(editors, older);
  if (newer && release && !asked)
    ARRAY_PUSH(editors, newer);
  return editors;
}

struct commands_to_try {
  const struct command *items;
  size_t count;
};

static void add_attempts(struct attempts *plan, struct attempt attempt,
                         const struct commands_to_try *commands) {
  for (attempt.command = commands->items; attempt.command < commands->items + commands->count;
       attempt.command++)
    ARRAY_PUSH(*plan, attempt);
}

// The binary's own library; the binary, with a library that edits; the binary and plain text.
static void plan_for_binary(const struct settings *settings, const struct commands_to_try *commands,
                            struct attempts *plan) {
  const char *asked = attempts_asked_llvm(settings);
  struct engine *own = settings->own_engine;
  if (own && (!asked || engine_matches(own, asked)))
    add_attempts(plan, (struct attempt){.engine = own}, commands);
  FREED_ITEMS struct editors editors = attempts_editors(settings);
  for (size_t i = 0; i < editors.count; i++)
    add_attempts(plan, (struct attempt){editors.items[i], .only_edits = true}, commands);
  // A script alone would take invalid IR.
  if (settings_have(settings, TRAIT_COMPILES))
    add_attempts(plan, (struct attempt){.only_edits = true}, commands);
}

// Lower is sooner: the release that the input names, those that the build has met, and the rest.
enum { LAST_RANK = 2 };
static int rank_of(const struct engine *engine, const char *named) {
  return named && engine_matches(engine, named) ? 0 : engine->is_built_for ? 1 : LAST_RANK;
}

// A release reads what an older one prints, but not the other way round. So the good compiler's
// release edits, if it is the older.
static void put_good_editor_first(const struct settings *settings, struct attempts *plan) {
  const struct compiler *good = &settings->good->compiler;
  struct engine *editor = good->engine;
  for (size_t i = 0; !editor && i < settings->engines->count; i++)
    if (settings->engines->items[i].release <= compiler_release(good))
      editor = &settings->engines->items[i];
  FREED_ITEMS struct attempts usual = *plan;
  plan->items = NULL;
  plan->count = 0;
  FOR_ITEMS(attempt, usual) {
    bool is_too_new =
        editor && attempt->engine && attempt->engine->release > compiler_release(good);
    if (attempt->engine == good->engine && good->engine && !attempt->only_edits &&
        usual.items[0].engine != usual.items[usual.count - 1].engine)
      continue; // it would be held against itself
    if (is_too_new)
      ARRAY_PUSH(*plan,
                 (struct attempt){editor, attempt->command, attempt->only_edits,
                                  .compiling = attempt->only_edits ? NULL : attempt->engine});
    attempt->is_second_choice = is_too_new;
    ARRAY_PUSH(*plan, *attempt);
  }
}

struct attempts attempts_plan(const struct settings *settings, const struct input *input) {
  static const struct command no_flags;
  bool is_own = !settings->has_command && input->commands.count;
  struct commands_to_try commands = {is_own                  ? input->commands.items
                                     : settings->has_command ? &settings->command
                                                             : &no_flags,
                                     is_own ? input->commands.count : 1};
  const char *named = input->release ? input->release : commands.items->release,
             *asked = attempts_asked_llvm(settings);
  struct attempts plan = {.origin = is_own                  ? input->commands_origin
                                    : settings->has_command ? "the command line"
                                                            : NULL};
  if (settings->command.binary && input->is_mir)
    add_attempts(&plan, (struct attempt){.only_edits = true}, &commands);
  else if (settings->command.binary)
    plan_for_binary(settings, &commands, &plan);
  for (int rank = 0; !settings->command.binary && rank <= LAST_RANK; rank++) {
    for (size_t i = 0; i < settings->engines->count; i++) {
      struct engine *engine = &settings->engines->items[i];
      if (rank_of(engine, named) == rank && (!asked || engine_matches(engine, asked)))
        add_attempts(&plan, (struct attempt){.engine = engine}, &commands);
    }
  }
  if (settings->good && !input->is_mir)
    put_good_editor_first(settings, &plan);
  return plan;
}

struct compiler attempt_compiler(const struct attempt *attempt, const struct settings *settings,
                                 const char *binary) {
  return attempt->only_edits  ? compiler_of_binary(binary, settings->program_version)
         : attempt->compiling ? compiler_in_other_engine(attempt->compiling)
                              : compiler_in_engine(attempt->engine);
}
