// Compiles inside an engine: in the very child that made the candidate, if there is one.
#include "compiler/compiler.h"

#include "diagnostics/stack_dump.h"
#include "support/clock.h"

#include <string.h>

// An engine enforces the timeout itself; this only catches one that cannot.
static const double grace_seconds = 1;

static struct message compile_message(const struct compile_options *options, enum child_use use) {
  struct message message = {MESSAGE_COMPILE,
                            .compile = {options->limits, options->shortcuts,
                                        options->output == OUTPUT_READ, options->on_pass != NULL}};
  message.compile.shortcuts.reuses_children = use == CHILD_REUSED;
  message.compile.shortcuts.skips_stack_dump &= use == CHILD_REUSED;
  return message;
}

// For a module that no child has yet. Children that read such modules share one engine, so they may
// keep nothing of a compile but the options of its flags.
static void start_from_bytes(const struct compiler *compiler, struct candidate *candidate,
                             const struct compile_options *options, const struct cancel *cancel,
                             struct compilation *compilation) {
  const struct shortcuts *shortcuts = &options->shortcuts;
  const struct command *command = candidate->testcase.command;
  enum child_use use = shortcuts->skips_stack_dump && !*shortcuts->stop_after &&
                               !shortcuts->only_verifies &&
                               candidate->module->length <= SMALL_MODULE_BYTES
                           ? CHILD_REUSED
                           : CHILD_FRESH;
  struct message messages[] = {
      {MESSAGE_LOAD, .load.only_compiles = true, .bytes = *candidate->module},
      compile_message(options, use)};
  struct engine_setup setup = {compiler->engine, {.tool = command->tool}, &command->flags};
  engine_start_job(&setup, use, messages, COUNT_OF(messages), &candidate->job);
  struct reply reply;
  FREED_BY(text_free) struct text details = {0};
  if (!job_expect(&candidate->job, REPLY_LOADED, edit_deadline(&options->limits), cancel, &reply,
                  &details, &compilation->problem))
    return;
  compilation->instructions = reply.facts.instructions;
  if (*module_detail(&details, DETAIL_UNKNOWN_INTRINSICS))
    compilation->unknown_intrinsics = xstrdup(module_detail(&details, DETAIL_UNKNOWN_INTRINSICS));
}

// Returns whether code generation left invalid IR behind.
static bool await_end(struct job *job, const struct compile_options *options,
                      const struct cancel *cancel, struct compilation *compilation) {
  double timeout = options->limits.timeout_seconds;
  double deadline = timeout > 0 ? clock_seconds() + timeout + grace_seconds : 0;
  struct process_result *result = &compilation->result;
  struct reply reply;
  enum job_event event;
  while ((event = job_next(job, deadline, cancel, &reply, &result->output)) == JOB_REPLIED &&
         reply.kind == REPLY_RUNNING) {
    struct stack_dump dump = stack_dump_read(result->output.data, result->output.length, "");
    options->on_pass(options->context, dump.pass ? dump.pass : "");
    stack_dump_free(&dump);
  }
  job_read_diagnostics(job, &result->diagnostics);
  if (!job_check_resources(job, &compilation->problem) || event != JOB_REPLIED) {
    result->kind = event == JOB_LATE ? PROCESS_TIMED_OUT : PROCESS_NOT_RUN;
    return false;
  }
  result->kind = reply.ended.kind;
  result->code = reply.ended.code;
  result->peak_memory_kb = reply.ended.peak_memory_kb;
  compilation->processor_seconds = reply.ended.processor_seconds;
  compilation->faults_at_null = reply.ended.faults_at_null;
  return reply.ended.left_broken_ir;
}

// IR that uses a deleted value can crash the verifier itself.
static bool comes_from_verifier(const struct failure *failure) {
  return failure->kind == FAILURE_IR_VERIFIER || strcmp(failure->pass, "Module Verifier") == 0;
}

// llc's verifier may have stopped this run before it got as far as ours did; see engine/compile.h.
// It checks each function just before selection, so only llc itself can tell which comes first.
static void ask_verifier(const struct compiler *compiler, const struct candidate *candidate,
                         const struct compile_options *options, const struct cancel *cancel,
                         struct compilation *compilation) {
  FREED_BY(candidate_free)
  struct candidate again = candidate_of_module(candidate->testcase.command, candidate->module);
  struct compiler real = compiler_prefer_binary(compiler, again.testcase.command);
  struct compile_options verifying = {
      .limits = options->limits, .shortcuts.only_verifies = true, .backtrace = options->backtrace};
  verifying.limits.processor_seconds = 0;
  FREED_BY(compilation_free)
  struct compilation second = compiler_run(&real, &again, &verifying, cancel);
  if (problem_is_ours(&second.problem)) {
    compilation->result.kind = PROCESS_NOT_RUN;
    problem_set(&compilation->problem, second.problem.kind, xstrdup(second.problem.text));
  } else if (second.has_failure && comes_from_verifier(&second.failure)) {
    struct process_result first = compilation->result;
    compilation->result = second.result;
    second.result = first;
  }
}

// LLVM's C API cannot read MIR.
static void run_on_mir(const struct compiler *compiler, struct candidate *candidate,
                       const struct compile_options *options, const struct cancel *cancel,
                       struct compilation *compilation) {
  struct compiler real = compiler_prefer_binary(compiler, candidate->testcase.command);
  if (real.kind->is_engine)
    FAIL_WITH(&compilation->problem, PROBLEM_UNREADABLE,
              "MIR needs the real llc, which is not installed for LLVM %s", compiler->version);
  else
    real.kind->run(&real, candidate, options, cancel, compilation);
}

static void run(const struct compiler *compiler, struct candidate *candidate,
                const struct compile_options *options, const struct cancel *cancel,
                struct compilation *compilation) {
  if (candidate->testcase.command->tool == TOOL_LLC_ON_MIR) {
    run_on_mir(compiler, candidate, options, cancel, compilation);
    return;
  }
  struct job *job = &candidate->job;
  bool reuses = job->is_open ? job->home != NULL
                             : options->shortcuts.reuses_children &&
                                   candidate->module->length <= SMALL_MODULE_BYTES;
  enum child_use use = reuses ? CHILD_REUSED : CHILD_FRESH;
  struct message compile = compile_message(options, use);
  if (job->is_open)
    job_send(job, &compile, 1);
  else if (candidate->session)
    session_start_job(candidate->session, use, &compile, job);
  else
    start_from_bytes(compiler, candidate, options, cancel, compilation);
  bool left_broken_ir = !compilation->problem.kind && await_end(job, options, cancel, compilation);
  job_close(job);
  if (left_broken_ir)
    ask_verifier(compiler, candidate, options, cancel, compilation);
  if (compilation->problem.kind != PROBLEM_UNKNOWN_FLAG)
    return;
  struct compiler real = compiler_prefer_binary(compiler, candidate->testcase.command);
  if (!real.kind->is_engine) { // it may be one of llc's own
    problem_free(&compilation->problem);
    real.kind->run(&real, candidate, options, cancel, compilation);
  }
}

static char *help_gpus(const struct compiler *compiler, enum tool tool, const char *triple) {
  struct job job;
  struct reply reply;
  struct text help = {0};
  struct engine_setup setup = {compiler->engine, {.tool = tool}, &(struct list){0}};
  struct message ask = {MESSAGE_LIST_GPUS, .strings = {(char *[]){(char *)triple}, 1}};
  engine_start_job(&setup, CHILD_FRESH, &ask, 1, &job);
  job_next(&job, 0, NULL, &reply, &help);
  job_read_diagnostics(&job, &help);
  job_close(&job);
  return text_take(&help);
}

struct compiler compiler_in_engine(struct engine *engine) {
  static const struct compiler_kind kind = {.is_engine = true, run, help_gpus};
  return (struct compiler){.kind = &kind, .engine = engine, .version = engine->version};
}

static void run_on_bytes(const struct compiler *compiler, struct candidate *candidate,
                         const struct compile_options *options, const struct cancel *cancel,
                         struct compilation *compilation) {
  job_close(&candidate->job);
  FREED_BY(candidate_free)
  struct candidate same = candidate_of_module(candidate->testcase.command, candidate->module);
  run(compiler, &same, options, cancel, compilation);
}

struct compiler compiler_in_other_engine(struct engine *engine) {
  static const struct compiler_kind kind = {.is_engine = true, run_on_bytes, help_gpus};
  return (struct compiler){.kind = &kind, .engine = engine, .version = engine->version};
}
