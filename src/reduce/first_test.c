// The first test compiles the input once. If the real llc or opt is to compile a reduction's
// candidates, a second test checks that the failure also shows in the editor's print of the input
// and in a fork server of that tool.
#include "reduce/first_test.h"

#include "diagnostics/shown_failure.h"
#include "reduce/sanity_checks.h"
#include "reduce/side_test.h"

#include <string.h>

struct first_test_state {
  const struct baseline_request *request;
  struct setup *setup;
  const struct cancel *cancel;
  struct first_test first;
  struct side_test second;
};

enum input_form { AS_GIVEN, AS_PRINTED };

// Returns the input as a candidate. Only an editor that has a library prints the input differently
// from how it was given.
static struct candidate candidate_of_input(struct editor *editor, enum input_form form) {
  return form == AS_PRINTED && editor->library ? editor_make_site(editor, PASS_reprint, 0)
                                               : editor->kind->unchanged(editor);
}

// Tests the input, and replaces `test` with the outcome. A test that was killed from outside tells
// nothing, so it is run again.
static void test_input(struct first_test_state *state, enum input_form form, struct test *test) {
  enum { TRIES = 3 };
  struct tester tester = state->setup->tester;
  struct long_compile watch;
  long_compile_watch(&watch, state->request->long_compile, &tester.setup.run);
  int tries = 0;
  do {
    test_free(test);
    *test = test_of(candidate_of_input(state->setup->editor, form));
    tester_run(&tester, test, NULL, state->cancel);
  } while (test->verdict == VERDICT_NOT_RUN && ++tries < TRIES && !cancel_is_fired(state->cancel));
  long_compile_end(&watch);
  state->first.seconds = test->compile_seconds;
  state->first.memory_kb = test->compilation.result.peak_memory_kb;
}

// Moves the test's test case into the result. A test case that is not printed only borrows the
// input, so it gets a copy of the input's module.
static void adopt_testcase(struct first_test_state *state, struct test *test) {
  struct testcase *testcase = &state->first.testcase;
  const struct testcase *input = &state->setup->editor->input;
  testcase_take(testcase, &test->candidate.testcase);
  if (testcase->is_printed)
    return;
  testcase->facts = input->facts;
  testcase->is_edited_as_text = input->is_edited_as_text;
  text_append(&testcase->module, input->module.data, input->module.length);
}

// Printing IR drops its use-list order. The reduction finds out whether an engine can keep it.
static bool may_have_use_order(const struct input *input) {
  return input->is_bitcode || strstr(input->module.data, "uselistorder");
}

// Returns the form of the input that the second test compiles. Where the real tool compiles, a
// reduction needs the failure to show both in the editor's print of the input and in a fork server
// of that tool.
static enum input_form form_of_second_test(const struct setup *setup) {
  return setup->editor->library && setup->command.binary ? AS_PRINTED : AS_GIVEN;
}

static void start_second_test(struct first_test_state *state) {
  struct setup *setup = state->setup;
  struct tester tester = setup->tester;
  // Announcing many runs makes the toolchain start the fork server, which this test is to try out.
  tester.setup.run.repeats = !state->request->settings->forbids_shortcuts;
  side_test_start(&state->second, &tester,
                  candidate_of_input(setup->editor, form_of_second_test(setup)), state->cancel);
}

static bool repeats_first_test(const struct first_test *first, const struct test *test) {
  return test->verdict == VERDICT_INTERESTING &&
         test->compilation.has_failure == first->testcase.has_failure &&
         (!test->compilation.has_failure ||
          failure_same(&test->compilation.failure, &first->testcase.failure));
}

// Returns false if the failure is lost in this editor's print, so that none of its edits could be
// kept. If only the fork server loses the failure, the reduction does without the fork server.
static bool passes_second_test(struct first_test_state *state) {
  struct first_test *first = &state->first;
  if (!state->second.is_running)
    start_second_test(state);
  struct test *test = side_test_await(&state->second);
  // A fidelity of RUN_REAL means that the tool was started afresh, and not forked from a server.
  bool was_forked = test->compilation.fidelity != RUN_REAL,
       repeats = repeats_first_test(first, test);
  if (!was_forked || !repeats)
    first->fidelity = RUN_REAL;
  if (form_of_second_test(state->setup) == AS_GIVEN)
    return true;
  // Either the print or the fork server has lost the failure. A test of the print without the fork
  // server tells which.
  if (was_forked && !repeats && test->verdict != VERDICT_INVALID) {
    test_input(state, AS_PRINTED, test);
    repeats = repeats_first_test(first, test);
  }
  if (repeats)
    adopt_testcase(state, test);
  // A valid print that has lost the failure is no reason to give up if use-list order may be the
  // cause, because the reduction can try to keep that order.
  return repeats || first->testcase.is_printed ||
         (test->verdict != VERDICT_INVALID && may_have_use_order(state->request->input));
}

// Repairs an input that has a syntax error, and tests it again. LLVM cannot read all that it
// prints, and the format may know how to mend such a file.
static void mend_input(struct first_test_state *state) {
  const struct format *format = state->request->input->format;
  struct editor *editor = state->setup->editor;
  struct problem *problem = &state->first.test.compilation.problem;
  int mends = 0;
  for (; format->mend && mends < MAX_MENDS && problem->kind == PROBLEM_SYNTAX; mends++) {
    const char *change;
    char *mended = format->mend(editor->input.module.data, problem->text, &change);
    if (!mended)
      break;
    // A second test that has already started has the text from before the repair.
    side_test_free(&state->second);
    state->second = (struct side_test){0};
    editor_replace_input(editor, (struct text){mended, strlen(mended), strlen(mended) + 1});
    list_adopt_once(&state->setup->notes,
                    xformat("%s cannot read this %s as it stands, so %s",
                            command_tool(&state->setup->command), format->form->name, change));
    test_input(state, AS_GIVEN, &state->first.test);
  }
  // The line and the column of a complaint about the mended text are not those of the user's file.
  if (mends && problem->kind == PROBLEM_SYNTAX)
    problem_set(problem, PROBLEM_UNREADABLE,
                xstrdup(problem->text + strspn(problem->text, "0123456789: ")));
}

// Turns a failure that the flags cause with any module into the problem of a bad flag.
static void reject_refusal_of_flags(const struct first_test_state *state, struct test *test) {
  const struct setup *setup = state->setup;
  struct editor *editor = setup->editor;
  struct compilation *compilation = &test->compilation;
  // The experiment is spared if the engine has already compiled a small kernel under these flags.
  if (!compilation->has_failure ||
      (setup->command.tool == TOOL_LLC && editor->kind->has_compiled_kernel &&
       editor->kind->has_compiled_kernel(editor)) ||
      !failure_refuses_flags(&setup->tester, &setup->command, &compilation->failure, state->cancel))
    return;
  FAIL_WITH(&compilation->problem, PROBLEM_BAD_FLAG,
            "LLVM refuses these flags, whatever the module: %s", compilation->failure.message);
  compilation->has_failure = false;
  test->verdict = VERDICT_INVALID;
}

static void reject_unexpected_failure(const struct baseline_request *request, struct test *test) {
  if (request->expected && test->verdict == VERDICT_INTERESTING && test->compilation.has_failure &&
      !failure_was_shown(&test->compilation.failure, request->expected))
    test->verdict = VERDICT_OTHER_FAILURE;
}

struct first_test first_test_run(const struct baseline_request *request, struct setup *setup,
                                 const struct cancel *cancel) {
  unsigned traits = request->interests->traits;
  struct first_test_state state = {request, setup, cancel,
                                   .first.fidelity =
                                       request->settings->forbids_shortcuts ? RUN_WHOLE : RUN_FAST};
  struct test *test = &state.first.test;
  // An interest that reads the module will see LLVM's print of each candidate, so it has to accept
  // the print of the input too.
  bool reprints = traits & TRAIT_READS_MODULE;
  bool needs_second_test =
      request->goal == GOAL_REDUCE && traits & TRAIT_COMPILES &&
      !toolchain_has_library_for(setup->tester.setup.toolchain, &setup->command);
  // With a spare worker, the second test runs beside the first one.
  if (needs_second_test && request->jobs > 1 && !reprints)
    start_second_test(&state);
  test_input(&state, reprints ? AS_PRINTED : AS_GIVEN, test);
  mend_input(&state);
  // A script may have rejected the print only because it has lost the use-list order.
  if (test->verdict == VERDICT_COMPILES && test->rejected_by->traits & TRAIT_RUNS_PROGRAMS &&
      may_have_use_order(request->input))
    test_input(&state, AS_GIVEN, test);
  // `check` has no later confirmation, so the real tool is asked here.
  if (request->goal == GOAL_CHECK && !reprints)
    test_ask_real_tool(&setup->tester, &setup->command, &request->input->module, test, cancel);
  reject_refusal_of_flags(&state, test);
  reject_unexpected_failure(request, test);
  if (test->verdict == VERDICT_INTERESTING) {
    if (test->note)
      list_add(&setup->notes, test->note);
    adopt_testcase(&state, test);
    state.first.is_found = !needs_second_test || passes_second_test(&state);
  }
  side_test_free(&state.second);
  test->candidate.module = NULL; // The test moves, and the pointer may be into it.
  return state.first;
}

void first_test_free(struct first_test *first) {
  test_free(&first->test);
  testcase_free(&first->testcase);
}
