// Tries each planned attempt on the whole input until one shows the failure. If some attempts only
// show another failure, each function of the input is then tried alone.
#include "reduce/baseline_finder.h"

#include "diagnostics/shown_failure.h"
#include "reduce/assumptions.h"
#include "reduce/attempts.h"
#include "reduce/confirmation.h"
#include "reduce/first_test.h"
#include "reduce/misses.h"
#include "reduce/setup.h"
#include "reduce/split_functions.h"
#include "support/clock.h"
#include "syntax/command_flags.h"
#include "syntax/triple.h"

struct finder {
  const struct baseline_request *request;
  const struct cancel *cancel;
  struct baseline *baseline;
  struct misses misses;
  ARRAY(const struct attempt *) failing_otherwise; // These attempts have shown another failure.
};

// Makes the attempt the baseline's current one, and returns whether it can read the input.
static bool open_attempt(struct finder *finder, const struct attempt *attempt) {
  struct baseline *baseline = finder->baseline;
  double started = clock_seconds();
  FREED_BY(problem_free) struct problem problem = {0};
  setup_free(baseline->setup);
  struct setup *setup = baseline->setup =
      setup_open(finder->request, attempt, finder->cancel, &problem);
  baseline->startup_seconds += clock_seconds() - started;
  baseline->toolchain = attempt->toolchain;
  baseline->command = &setup->command;
  baseline->editor = setup->editor;
  baseline->tester = setup->tester;
  if (setup->editor)
    baseline->input_facts = setup->editor->input.facts;
  else if (!cancel_is_fired(finder->cancel))
    misses_add_problem(&finder->misses, attempt, &problem);
  return setup->editor;
}

// FAILED_BUT_UNEDITABLE means that the input fails as asked, but that the failure is lost in this
// editor's print. Another editor may still keep it.
enum attempt_outcome { UNREAD, MISSED, FAILED_BUT_UNEDITABLE, FOUND };

static enum attempt_outcome try_attempt(struct finder *finder, const struct attempt *attempt) {
  const struct baseline_request *request = finder->request;
  struct baseline *baseline = finder->baseline;
  // `check` takes the word of the user's program, and not that of its library.
  if (request->goal == GOAL_CHECK && attempt->toolchain->program && !attempt_runs_program(attempt))
    return UNREAD;
  if (!open_attempt(finder, attempt))
    return UNREAD;
  FREED_BY(first_test_free)
  struct first_test first = first_test_run(request, baseline->setup, finder->cancel);
  baseline->first_test_seconds = first.seconds;
  baseline->first_test_memory_kb = first.memory_kb;
  baseline->fidelity = first.fidelity;
  if (first.is_found)
    testcase_take(&baseline->testcase, &first.testcase);
  if (first.test.verdict == VERDICT_INTERESTING)
    return first.is_found ? FOUND : FAILED_BUT_UNEDITABLE;
  misses_add_test(&finder->misses, attempt, baseline->setup, &first.test);
  // The other failure may hide the wanted one, so the attempt is kept for try_functions_alone().
  // That is not done if the wanted failure is the one that a build has shown, which nothing hid
  // there.
  if (first.test.verdict == VERDICT_OTHER_FAILURE && baseline_has(baseline, TRAIT_WANTS_FAILURE) &&
      (request->settings->asks_for_failure || !request->input->build.shown))
    ARRAY_PUSH(finder->failing_otherwise, attempt);
  return MISSED;
}

// Whether a miss of this attempt makes the remaining attempts pointless. The user's program says
// the same of the input whichever library has read it. So once the program has missed under every
// command, the other libraries need not be tried.
static bool is_final_miss(const struct finder *finder, const struct attempts *plan, size_t index) {
  const struct attempt *attempt = &plan->items[index];
  return attempt_runs_program(attempt) && !baseline_has(finder->baseline, TRAIT_READS_MODULE) &&
         (index + 1 == plan->count || attempt[1].editor != attempt->editor ||
          !attempt_runs_program(&attempt[1]));
}

// Tries the attempts in order, and returns whether one of them has shown the failure.
static bool try_whole_input(struct finder *finder, const struct attempts *plan) {
  enum attempt_outcome outcome = UNREAD;
  for (size_t i = 0; i < plan->count && !cancel_is_fired(finder->cancel); i++) {
    if (plan->items[i].is_second_choice && outcome != UNREAD)
      continue;
    outcome = try_attempt(finder, &plan->items[i]);
    if (outcome == FOUND || (outcome == MISSED && is_final_miss(finder, plan, i)))
      break;
  }
  return outcome == FOUND;
}

// Looks for a function that fails as asked when it is compiled alone. The failure of one function
// hides the failures of the functions that are compiled after it.
static bool try_functions_alone(struct finder *finder) {
  struct baseline *baseline = finder->baseline;
  const char *expected = finder->request->expected;
  FOR_ITEMS(attempt, finder->failing_otherwise) {
    if (cancel_is_fired(finder->cancel) || !open_attempt(finder, *attempt))
      continue;
    FREED char *error = NULL;
    FREED_BY(testcases_free)
    struct testcases found =
        split_functions(baseline, expected ? EVERY_FAILURE : FIRST_FAILURE, finder->cancel, &error);
    size_t wanted = 0;
    while (expected && wanted < found.count &&
           !failure_was_shown(&found.items[wanted].failure, expected))
      wanted++;
    if (wanted == found.count)
      continue;
    testcase_take(&baseline->testcase, &found.items[wanted]);
    // No second test has shown that a fork server of the real tool has this failure.
    baseline->fidelity = !toolchain_has_library_for(baseline->toolchain, baseline->command)
                             ? RUN_REAL
                         : baseline->settings->forbids_shortcuts ? RUN_WHOLE
                                                                 : RUN_FAST;
    list_add(&baseline->setup->notes, "the whole input fails in another way first, so the "
                                      "reduction starts from one function that fails as asked");
    return true;
  }
  return false;
}

// Returns the GPU that LLVM compiles for. A function's own attribute overrides -mcpu, which
// overrides the triple.
static char *gpu_of(const struct baseline *baseline) {
  const struct command *command = baseline->command;
  const char *flag = flags_get(&command->flags, "mcpu"),
             *own = baseline_detail(baseline, DETAIL_GPU);
  return *own   ? xstrdup(own)
         : flag ? xstrdup(flag)
                : triple_gpu(command->triple ? command->triple : "");
}

const struct baseline *baseline_find(const struct baseline_request *request,
                                     const struct cancel *cancel) {
  static const struct command no_command;
  FREED_ITEMS struct attempts plan = attempts_plan(request->compilers, request->input,
                                                   request->interests->traits & TRAIT_COMPILES);
  struct baseline *baseline = xcalloc(1, sizeof *baseline);
  *baseline = (struct baseline){.settings = request->settings,
                                .compilers = request->compilers,
                                .interests = request->interests,
                                .input = request->input,
                                .path = request->path,
                                .jobs = request->jobs,
                                .command = &no_command,
                                .origin = plan.origin};
  struct finder finder = {request, cancel, baseline, .misses.request = request};
  bool will_reduce = request->goal == GOAL_REDUCE;
  // A check finds the very failure that a reduction of the same report would.
  bool may_split = will_reduce || request->expected;
  if (try_whole_input(&finder, &plan) || (may_split && try_functions_alone(&finder))) {
    // The confirming llc starts now, so that it has loaded LLVM by the time there is a result.
    if (will_reduce && baseline->fidelity != RUN_REAL)
      confirmation_prepare(&baseline->tester, baseline->command);
    baseline->gpu = gpu_of(baseline);
    list_add_all(&baseline->notes, &baseline->setup->notes);
    assumptions_list(baseline, &finder.misses.tool_errors, &baseline->notes);
  } else {
    baseline->status = misses_conclude(&finder.misses, cancel, &baseline->message);
    testcase_take(&baseline->testcase, &finder.misses.other);
  }
  misses_free(&finder.misses);
  free(finder.failing_otherwise.items);
  return baseline;
}

void baseline_free(const struct baseline *baseline) {
  struct baseline *own = (struct baseline *)baseline;
  if (!own)
    return;
  setup_free(own->setup);
  testcase_free(&own->testcase);
  list_free(&own->notes);
  free(own->gpu);
  free(own->message);
  free(own);
}
