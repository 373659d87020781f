#include "reduce/judge.h"

#include "reduce/shortcuts.h"
#include "reduce/verdict.h"
#include "support/clock.h"
#include "support/flags.h"

#include <stdlib.h>
#include <string.h>

// An engine enforces the timeout itself; these only catch one that cannot.
static const double compile_grace_seconds = 1, edit_grace_seconds = 30;
static const double short_test_seconds = 0.01;

bool settings_compile(const struct settings *settings) {
  return !settings->scripts.count || settings->asks_for_failure || settings->output_regexes.count;
}

bool settings_want_failure(const struct settings *settings) {
  return settings_compile(settings) && !settings->output_regexes.count;
}

static bool engine_compiles(const struct judge *judge) {
  return settings_compile(judge->settings) && !judge->program;
}

struct request judge_configuration(const struct judge *judge) {
  enum tool tool = judge->command->is_opt ? TOOL_OPT : TOOL_LLC;
  return (struct request){.is = {.configures = true,
                                 .tool = settings_compile(judge->settings) ? tool : TOOL_NONE,
                                 .only_edits = !engine_compiles(judge)},
                          .flags = judge->command->flags};
}

struct command judge_full_command(const struct judge *judge) {
  const struct list *flags = &judge->command->flags;
  struct command full = {.is_opt = judge->command->is_opt};
  if (!flags_get(flags, "mtriple") && !flags_get(flags, "march") && judge->triple && *judge->triple)
    list_adopt(&full.flags, xformat("-mtriple=%s", judge->triple));
  list_add_all(&full.flags, flags);
  if (full.is_opt && judge->settings->output_regexes.count)
    flags_remove(&full.flags, "disable-output");
  if (full.is_opt && !flags_get(&full.flags, "disable-output"))
    flags_set(&full.flags, "-S");
  return full;
}

static struct request test_request(const struct judge *judge, struct request request) {
  request.is.action = !engine_compiles(judge) ? ACTION_EDIT
                      : judge->only_verifies  ? ACTION_VERIFY
                                              : ACTION_COMPILE;
  request.is.stops_at_error = judge->stops_at_error;
  request.is.wants_output = judge->settings->output_regexes.count > 0;
  request.is.reports_progress = judge->watch;
  request.is.timeout_seconds = judge->timeout_seconds;
  request.is.processor_limit_seconds = judge->processor_limit_seconds;
  request.is.memory_limit_mb = judge->memory_limit_mb;
  request.is.stack_limit_kb = judge->stack_limit_kb;
  request.stop_after = judge->stop_after;
  return request;
}

void judge_start(const struct judge *judge, struct workspace *workspace, struct test *test) {
  *test = (struct test){.module = &workspace->load.module, .started = clock_seconds()};
  struct request request = test_request(judge, (struct request){0});
  if (engine_compiles(judge))
    workspace_start_job(workspace, &request, &test->job);
}

void judge_start_edit(const struct judge *judge, struct workspace *workspace,
                      const struct trial *trial, bool may_grow, struct test *test) {
  *test = (struct test){.awaits_module = true, .started = clock_seconds()};
  struct request request = test_request(
      judge, (struct request){
                 .is = {.edits = true, .pass = (enum pass_id)trial->pass, .may_grow = may_grow},
                 .sites = trial->ranges,
                 .site_ranges = trial->range_count});
  if (judge->reuses_children && engine_compiles(judge) && workspace_is_small(workspace)) {
    test->home = workspace;
    request.is.stays = true;
    request.is.recovers = judge->skips_stack_dump;
  }
  workspace_start_job(workspace, &request, &test->job);
}

static void start_alone(const struct judge *judge, const struct text *module, struct test *test) {
  *test = (struct test){.module = module, .started = clock_seconds()};
  if (!engine_compiles(judge))
    return;
  struct request request = test_request(judge, judge_configuration(judge));
  request.is.loads = test->awaits_module = true;
  request.module = *module;
  request.is.stays = request.is.recovers = judge->skips_stack_dump && !judge->stop_after &&
                                           !judge->only_verifies &&
                                           module->length <= SMALL_MODULE_BYTES;
  engine_start_job(judge->engine, &request, &test->job);
}

static enum verdict recall(struct rejections *rejections, const struct text *text,
                           enum verdict learned) {
  if (!rejections)
    return VERDICT_UNKNOWN;
  uintptr_t key = hash_bytes(text->data, text->length);
  pthread_mutex_lock(&rejections->lock);
  if (learned)
    map_put_word(&rejections->verdicts, key, learned);
  enum verdict known = (enum verdict)map_get_word(&rejections->verdicts, key);
  pthread_mutex_unlock(&rejections->lock);
  return known;
}

static double deadline_after(const struct judge *judge, double grace_seconds) {
  return judge->timeout_seconds > 0 ? clock_seconds() + judge->timeout_seconds + grace_seconds : 0;
}

// A child that stays is worth more than the rest of a short test, so that is not cancelled at once.
static enum job_event next_reply(struct test *test, double deadline, const struct cancel *cancel,
                                 struct reply_header *reply, struct text *text) {
  enum job_event event = job_next(&test->job, deadline, cancel, reply, text);
  if (event == JOB_CANCELLED && test->home &&
      job_next(&test->job, test->started + short_test_seconds, NULL, reply, text) == JOB_REPLIED)
    event = JOB_REPLIED;
  test->child_stayed = event == JOB_REPLIED && reply->stays;
  return event;
}

// Waits until the job has read or made its module. Sets a verdict if there is nothing to compile.
static void await_module(const struct judge *judge, struct test *test,
                         const struct cancel *cancel) {
  struct reply_header reply;
  struct text text = {0};
  enum job_event event =
      next_reply(test, deadline_after(judge, edit_grace_seconds), cancel, &reply, &text);
  bool replied = event == JOB_REPLIED;
  test->edit_seconds = clock_seconds() - test->started;
  if (replied && reply.kind == REPLY_NOT_SMALLER) {
    test->verdict = VERDICT_NOT_SMALLER;
  } else if (replied && reply.kind == REPLY_EDITED) {
    test->specimen = (struct specimen){.text = text, .is_printed = true, .facts = reply.facts};
    test->module = &test->specimen.text;
    return;
  } else if (replied && reply.kind == REPLY_LOADED) {
    test->specimen.facts = reply.facts;
  } else {
    test->load = load_problem(&test->job, event, &reply, &text, &test->problem);
    test->edit_crashed = event == JOB_LATE || (replied && reply.kind == REPLY_ENDED);
    test->verdict = replied || event == JOB_LATE ? VERDICT_INVALID : VERDICT_NOT_RUN;
  }
  text_free(&text);
}

// Returns whether code generation left invalid IR behind.
static bool await_ending(const struct judge *judge, struct test *test,
                         const struct cancel *cancel) {
  struct reply_header reply = {0};
  double deadline = deadline_after(judge, compile_grace_seconds);
  enum job_event event;
  while ((event = next_reply(test, deadline, cancel, &reply, &test->ending.output)) ==
             JOB_REPLIED &&
         reply.kind == REPLY_RUNNING)
    long_compile_note_stack(judge->watch, &test->ending.output);
  test->ending.kind = event == JOB_REPLIED ? (enum ending_kind)reply.ending
                      : event == JOB_LATE  ? ENDING_TIMED_OUT
                                           : ENDING_NOT_RUN;
  test->ending.code = reply.code;
  test->peak_memory_kb = reply.peak_memory_kb;
  test->specimen.processor_seconds = reply.processor_seconds;
  job_read_diagnostics(&test->job, &test->ending.diagnostics);
  return reply.left_broken_ir;
}

// llc's verifier may have stopped this run before it got as far as ours did; see engine/compile.h.
static void ask_verifier(const struct judge *judge, struct test *test,
                         const struct cancel *cancel) {
  struct judge verifier = judge_without_shortcuts(judge);
  // llc verifies a function just before it selects it, so an earlier one may still fail first.
  char *tool = engine_tool(judge->engine, command_tool(judge->command));
  verifier.program = tool;
  verifier.only_verifies = true;
  verifier.watch = NULL;
  struct test second;
  start_alone(&verifier, test->module, &second);
  if (tool) {
    verdict_run_compiler(&verifier, &second, cancel);
  } else {
    await_module(&verifier, &second, cancel);
    if (!second.verdict)
      await_ending(&verifier, &second, cancel);
  }
  free(tool);
  second.specimen.has_failure = failure_read(&second.ending, &second.specimen.failure);
  if (second.specimen.failure.kind == FAILURE_IR_VERIFIER) {
    struct ending first = test->ending;
    test->ending = second.ending;
    second.ending = first;
  }
  test_free(&second);
}

void judge_finish(const struct judge *judge, struct test *test, struct rejections *rejections,
                  const struct cancel *cancel) {
  if (test->awaits_module)
    await_module(judge, test, cancel);
  if (!test->verdict) {
    test->verdict = cancel_is_fired(cancel) ? VERDICT_NOT_RUN
                                            : recall(rejections, test->module, VERDICT_UNKNOWN);
    if (test->home && go_ahead_send(test->job.channel, !test->verdict) && test->verdict)
      await_ending(judge, test, cancel);
  }
  bool left_broken_ir =
      !test->verdict && engine_compiles(judge) && await_ending(judge, test, cancel);
  if (test->child_stayed && test->home)
    workspace_park(test->home, &test->job);
  else if (test->child_stayed)
    engine_park(judge->engine, &test->job);
  job_close(&test->job);
  if (test->verdict)
    return;
  if (left_broken_ir)
    ask_verifier(judge, test, cancel);
  verdict_reach(judge, test, cancel);
  test->compile_seconds = clock_seconds() - test->started - test->edit_seconds;
  if (test->verdict == VERDICT_COMPILES || test->verdict == VERDICT_OTHER_FAILURE)
    recall(rejections, test->module, test->verdict);
}

void judge_module(const struct judge *judge, const struct text *module, struct test *test,
                  const struct cancel *cancel) {
  start_alone(judge, module, test);
  judge_finish(judge, test, NULL, cancel);
  bool needs_fresh_child =
      test->verdict == VERDICT_NOT_RUN ||
      (test->specimen.has_failure && !is_known_by_message(test->specimen.failure.kind) &&
       test->specimen.failure.kind != FAILURE_HANG);
  if (judge->skips_stack_dump && needs_fresh_child && !cancel_is_fired(cancel)) {
    struct judge fresh = *judge;
    fresh.skips_stack_dump = false;
    test_free(test);
    judge_module(&fresh, module, test, cancel);
  }
}

bool judge_convert(const struct judge *judge, const struct text *module, bool to_bitcode,
                   struct text *converted) {
  struct request request = judge_configuration(judge);
  request.is.loads = true;
  request.module = *module;
  request.is.action = to_bitcode ? ACTION_WRITE_BITCODE : ACTION_EDIT;
  request.is.edits = request.is.may_grow = !to_bitcode;
  request.is.pass = PASS_reprint;
  request.sites = &(struct site_range){0, 1};
  request.site_ranges = 1;
  struct job job;
  struct reply_header reply;
  engine_start_job(judge->engine, &request, &job);
  bool ok = job_next(&job, 0, NULL, &reply, converted) == JOB_REPLIED &&
            reply.kind == REPLY_LOADED &&
            job_next(&job, 0, NULL, &reply, converted) == JOB_REPLIED &&
            reply.kind != REPLY_INVALID && converted->length;
  job_close(&job);
  return ok;
}

void test_free(struct test *test) {
  job_close(&test->job);
  specimen_free(&test->specimen);
  ending_free(&test->ending);
  free(test->problem);
  test->problem = NULL;
}
