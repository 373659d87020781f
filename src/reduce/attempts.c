#include "reduce/attempts.h"

#include "toolchain/release.h"

// An llc or opt reads IR of its own release or of an older one, and rarely that of a newer one.
// Only the nearest release on either side is chosen: if that release cannot read the input, the
// releases beyond it cannot either.
struct libraries attempts_editors(const struct compiler_choice *choice) {
  const char *asked = choice_asked_llvm(choice);
  int number = choice->program->release;
  struct toolchain *older = choice->program->library, *newer = NULL;
  struct libraries editors = {0};
  // The releases come newest first, so the last newer one and the first older one are the nearest.
  // A program that does not say its release may be served by any of them.
  FOR_ITEMS(release, *choice->toolchains) {
    if (!release_is_usable(*release))
      continue;
    if (asked ? release_matches(*release, asked) : !number)
      ARRAY_PUSH(editors, *release);
    else if ((*release)->release > number)
      newer = *release;
    else if (!older)
      older = *release;
  }
  if (older && number && !asked)
    ARRAY_PUSH(editors, older);
  if (newer && number && !asked)
    ARRAY_PUSH(editors, newer);
  return editors;
}

struct planner {
  const struct compiler_choice *choice;
  const struct command *commands;
  size_t command_count;
  bool has_libraries; // A library can read the input's format.
  struct attempts plan;
};

// Adds an attempt with this toolchain and editor for each command.
static void add_attempts(struct planner *planner, struct toolchain *toolchain,
                         struct toolchain *editor) {
  for (size_t i = 0; i < planner->command_count; i++)
    ARRAY_PUSH(planner->plan, (struct attempt){toolchain, planner->has_libraries ? editor : NULL,
                                               .command = &planner->commands[i]});
}

// Plans the attempts with the user's own program. The fastest way comes first, in which the
// program's library both edits and compiles. Next the program compiles what some library edits, and
// last it compiles IR that is edited as text.
static void plan_for_program(struct planner *planner, bool compiles) {
  const struct compiler_choice *choice = planner->choice;
  const char *asked = choice_asked_llvm(choice);
  struct toolchain *program = choice->program, *library = program->library;
  // A toolchain with a library would compile in that library, so the slower attempts need a second
  // toolchain for the same program.
  struct toolchain *without_library =
      library ? toolchains_of_program(choice->toolchains, program->program, program->version, NULL)
              : program;
  if (planner->has_libraries) {
    if (library && (!asked || release_matches(library, asked)))
      add_attempts(planner, program, library);
    FREED_ITEMS struct libraries editors = attempts_editors(choice);
    FOR_ITEMS(editor, editors)
      add_attempts(planner, without_library, *editor);
  }
  // Edits of IR as text may be invalid, and a script alone would accept them.
  if (compiles || !planner->has_libraries)
    add_attempts(planner, without_library, NULL);
}

// Plans the attempts with the installed releases. The release that the input names comes first,
// then the releases that configure has found, and then the rest.
static void plan_for_releases(struct planner *planner, const char *named) {
  enum { NAMED, BUILT_FOR, FOUND_LATER, RANKS };
  const char *asked = choice_asked_llvm(planner->choice);
  for (int rank = 0; rank < RANKS; rank++) {
    FOR_ITEMS(release, *planner->choice->toolchains) {
      int release_rank = named && release_matches(*release, named) ? NAMED
                         : (*release)->is_built_for                ? BUILT_FOR
                                                                   : FOUND_LATER;
      if (release_rank == rank && (!asked || release_matches(*release, asked)))
        add_attempts(planner, *release, *release);
    }
  }
}

// A release reads what an older one prints, but not the other way round. So if the release of
// --good is the older one, that release edits.
static void put_good_editor_first(const struct compiler_choice *choice, struct attempts *plan) {
  const struct toolchain *good = choice->good;
  struct toolchain *editor = good->library;
  FOR_ITEMS(release, *choice->toolchains)
    if (!editor && (*release)->release <= good->release)
      editor = *release;
  // The plan is built again. An attempt whose editor is too new stays as a second choice, behind a
  // copy of it that has the older editor.
  FREED_ITEMS struct attempts usual = *plan;
  plan->items = NULL;
  plan->count = 0;
  FOR_ITEMS(attempt, usual) {
    // Do not compare the --good release with itself while there is another release to try.
    if (good->library && attempt->toolchain->library == good->library &&
        usual.items[0].editor != usual.items[usual.count - 1].editor)
      continue;
    attempt->is_second_choice =
        editor && attempt->editor && attempt->editor->release > good->release;
    if (attempt->is_second_choice)
      ARRAY_PUSH(*plan, (struct attempt){attempt->toolchain, editor, .command = attempt->command});
    ARRAY_PUSH(*plan, *attempt);
  }
}

struct attempts attempts_plan(const struct compiler_choice *choice, const struct input *input,
                              bool compiles) {
  static const struct command no_flags;
  struct planner planner = {.choice = choice,
                            .commands = &no_flags,
                            .command_count = 1,
                            .has_libraries = input->format->form->is_read_by_library};
  // The user's command overrides the commands that came with the input.
  if (choice->has_command) {
    planner.commands = &choice->command;
    planner.plan.origin = "the command line";
  } else if (input->commands.count) {
    planner.commands = input->commands.items;
    planner.command_count = input->commands.count;
    planner.plan.origin = input->commands_origin;
  }
  if (choice->program)
    plan_for_program(&planner, compiles);
  else
    plan_for_releases(&planner, input->release ? input->release : planner.commands->release);
  if (choice->good && planner.has_libraries)
    put_good_editor_first(choice, &planner.plan);
  return planner.plan;
}
