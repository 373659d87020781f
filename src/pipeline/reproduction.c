#include "pipeline/reproduction.h"

#include "diagnostics/shown_failure.h"
#include "input/load.h"
#include "input/lost_metadata.h"
#include "pipeline/piped_opt.h"
#include "reduce/baseline_finder.h"
#include "syntax/command_flags.h"

#include <string.h>

struct reproduction {
  struct baseline_request *request;
  struct input *input;
  struct compiler_choice *compilers;
  const struct cancel *cancel;
};

// A numbered program is an llc with its release in its name, such as llc-23. Returns the baseline
// of the one whose release the input names, if the user has chosen no compiler and the input fails
// there. Otherwise returns NULL.
static const struct baseline *find_in_named_program(const struct reproduction *state) {
  struct compiler_choice *choice = state->compilers;
  const char *named = state->input->release;
  if (!named || choice->program || choice_asked_llvm(choice))
    return NULL;
  FOR_ITEMS(program, choice->toolchains->numbered) {
    if ((*program)->release != strtol(named, NULL, 10))
      continue;
    choice->program = *program;
    const struct baseline *baseline = baseline_find(state->request, state->cancel);
    if (baseline->status == BASELINE_FAILS)
      return baseline;
    baseline_free(baseline);
    choice->program = NULL;
  }
  return NULL;
}

// Each remedy looks at why a baseline has no failure. If it can do something about that, it frees
// the baseline, changes the input, and returns true.

static bool drop_lost_metadata(const struct reproduction *state, const struct baseline *missed) {
  struct input *input = state->input;
  if (missed->status != BASELINE_BAD_INPUT || input->is_bitcode ||
      !input->format->form->is_read_by_library ||
      !strstr(missed->message, "use of undefined metadata"))
    return false;
  baseline_free(missed);
  FREED char *ir = text_take(&input->module), *mended = without_metadata(ir);
  text_add(&input->module, mended);
  list_adopt_once(
      &input->notes,
      xstrdup(
          "the IR refers to metadata that it does not define, so all its metadata was dropped"));
  return true;
}

// If the input's command is `opt | llc` and neither fails alone, llc may fail on the output of opt.
static bool pipe_through_opt(const struct reproduction *state, const struct baseline *missed) {
  FREED_BY(piped_module_free) struct piped_module piped = {0};
  if (missed->status != BASELINE_NO_FAILURE || !piped_opt_run(missed, state->cancel, &piped))
    return false;
  baseline_free(missed);
  piped_module_become_input(&piped, state->input);
  return true;
}

// llc verifies the IR within its back end, which clang and other front ends usually do not.
static bool leave_out_verifier(const struct reproduction *state, const struct baseline *missed) {
  struct input *input = state->input;
  if (missed->status != BASELINE_NO_FAILURE || !input->build.shown ||
      !missed->testcase.has_failure || missed->testcase.failure.kind != FAILURE_IR_VERIFIER ||
      missed->command->tool != TOOL_LLC)
    return false;
  baseline_free(missed);
  FOR_ITEMS(command, input->commands)
    flags_set(&command->flags, "-disable-verify");
  return true;
}

static const struct baseline *find_for_module(const struct reproduction *state) {
  static bool (*const remedies[])(const struct reproduction *, const struct baseline *) = {
      drop_lost_metadata, pipe_through_opt, leave_out_verifier};
  const struct baseline *baseline = find_in_named_program(state);
  if (!baseline)
    baseline = baseline_find(state->request, state->cancel);
  for (size_t i = 0; i < COUNT_OF(remedies); i++)
    if (remedies[i](state, baseline))
      baseline = baseline_find(state->request, state->cancel);
  return baseline;
}

// Tries the modules of a pasted text in turn. If none fails, returns the baseline of the first that
// LLVM can read, whose message says most.
static const struct baseline *find_among_modules(const struct reproduction *state) {
  struct input *input = state->input;
  size_t count = input->pasted_modules.count, first_read = count;
  if (count < 2)
    return find_for_module(state);
  for (size_t i = 0; i < count; i++) {
    input_choose_module(input, i);
    const struct baseline *baseline = find_for_module(state);
    if (baseline->status == BASELINE_FAILS || baseline->status == BASELINE_CANCELLED) {
      const char *module = input->pasted_modules.items[i];
      list_adopt(&input->notes, xformat("the file holds %zu modules; this is the one at line %zu",
                                        count, strspn(module, "\n") + 1));
      return baseline;
    }
    first_read = baseline->status != BASELINE_BAD_INPUT && i < first_read ? i : first_read;
    baseline_free(baseline);
  }
  input_choose_module(input, first_read < count ? first_read : 0);
  return find_for_module(state);
}

const struct baseline *reproduction_find(struct baseline_request *request, struct input *input,
                                         struct compiler_choice *compilers,
                                         const struct cancel *cancel) {
  struct reproduction state = {request, input, compilers, cancel};
  // A condition of the user's overrides what the input says of its failure.
  bool follows_input =
      !request->settings->asks_for_failure && request->interests->traits & TRAIT_WANTS_FAILURE;
  request->expected = !follows_input       ? NULL
                      : input->build.shown ? input->build.shown
                                           : input->quoted;
  const struct baseline *baseline = find_among_modules(&state);
  if (baseline->status != BASELINE_NO_FAILURE || !request->expected || input->build.shown)
    return baseline;
  // A quoted failure may be that of another compiler, or may have been cut short.
  baseline_free(baseline);
  request->expected = NULL;
  baseline = find_among_modules(&state);
  FREED char *quoted = shown_summary(input->quoted);
  if (baseline->status == BASELINE_FAILS)
    list_adopt(
        &input->notes,
        xformat("the failure that the %s quotes (%s) does not show here, so another failure of the "
                "module is taken; if you have the LLVM that failed, name it with --llvm",
                strcmp(input->commands_origin, "the report") == 0 ? "report" : "log", quoted));
  return baseline;
}
