#include "toolchain/library_run.h"

#include "diagnostics/classify.h"
#include "diagnostics/stack_dump.h"
#include "support/clock.h"
#include "toolchain/shortcuts.h"

#include <string.h>

// An engine enforces the timeout itself. The driver waits this much longer, in case the engine is
// stuck.
static const double grace_seconds = 1;

// Only a reused child jumps out of a fatal error, so only such a child can skip the stack dump.
static struct message compile_message(const struct run_request *request, struct shortcuts shortcuts,
                                      bool is_reused) {
  shortcuts.reuses_children = is_reused;
  shortcuts.skips_stack_dump &= is_reused;
  return (struct message){MESSAGE_COMPILE,
                          .compile = {.limits = budget_limits(&request->budget),
                                      .shortcuts = shortcuts,
                                      .wants_output = request->output == OUTPUT_READ,
                                      .reports_progress = request->on_pass != NULL}};
}

// Starts the compile of a module that no child has read yet. Children that read such modules are
// shared by all callers of the engine, so a reused one may keep nothing but its LLVM options.
static void start_from_bytes(struct engine *engine, struct candidate *candidate,
                             const struct run_request *request, struct shortcuts shortcuts,
                             const struct cancel *cancel, struct compilation *compilation) {
  const struct command *command = candidate->testcase.command;
  bool is_reused = shortcuts.skips_stack_dump && !*shortcuts.stop_after &&
                   !shortcuts.only_verifies && candidate->module->length <= SMALL_MODULE_BYTES;
  struct message messages[] = {
      {MESSAGE_LOAD, .load.only_compiles = true, .bytes = *candidate->module},
      compile_message(request, shortcuts, is_reused)};
  struct engine_setup setup = {engine, {.tool = command->tool}, &command->flags};
  engine_start_job(&setup, is_reused ? CHILD_REUSED : CHILD_FRESH, messages, COUNT_OF(messages),
                   &candidate->job);
  // LLVM compiles an intrinsic that it does not know as a plain call, so the caller is told of such
  // intrinsics.
  struct reply reply;
  FREED_BY(text_free) struct text details = {0};
  if (job_expect(&candidate->job, REPLY_LOADED, edit_deadline(&request->budget), cancel, &reply,
                 &details, &compilation->problem) &&
      *module_detail(&details, DETAIL_UNKNOWN_INTRINSICS))
    compilation->unknown_intrinsics = xstrdup(module_detail(&details, DETAIL_UNKNOWN_INTRINSICS));
}

// Starts the compile in the child that has edited the candidate, or else in a child of the
// candidate's session, or else in a child that has to read the module first.
static void start_compile(struct engine *engine, struct candidate *candidate,
                          const struct run_request *request, struct shortcuts shortcuts,
                          const struct cancel *cancel, struct compilation *compilation) {
  struct job *job = &candidate->job;
  // A child of another release's engine, or of one that only edits, cannot compile for this run.
  if (candidate->compiler != engine)
    job_close(job);
  if (job->is_open) {
    struct message compile = compile_message(request, shortcuts, /*is_reused=*/job->home != NULL);
    job_send(job, &compile, 1);
  } else if (candidate->session && candidate->compiler == engine) {
    bool is_reused = shortcuts.reuses_children && candidate->module->length <= SMALL_MODULE_BYTES;
    struct message compile = compile_message(request, shortcuts, is_reused);
    session_start_job(candidate->session, is_reused ? &shortcuts : NULL, &compile, job);
  } else {
    start_from_bytes(engine, candidate, request, shortcuts, cancel, compilation);
  }
}

// Waits for the compile to end, and stores its result. Returns whether code generation has left
// invalid IR behind.
static bool await_end(struct job *job, const struct run_request *request,
                      const struct cancel *cancel, struct compilation *compilation) {
  double deadline = clock_seconds() + request->budget.seconds + grace_seconds;
  struct process_result *result = &compilation->result;
  struct reply reply;
  enum job_event event;
  // A long compile sends stack dumps while it runs, from which the caller learns the current pass.
  while ((event = job_next(job, deadline, cancel, &reply, &result->output)) == JOB_REPLIED &&
         reply.kind == REPLY_RUNNING) {
    struct stack_dump dump = stack_dump_read(result->output.data, result->output.length, "");
    if (request->on_pass)
      request->on_pass(request->context, dump.pass ? dump.pass : "");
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
  compilation->failure.faults_at_null = reply.ended.faults_at_null;
  return reply.ended.left_broken_ir;
}

// Compiles the candidate in the engine. Returns whether code generation has left invalid IR behind.
static bool compile(struct engine *engine, struct candidate *candidate,
                    const struct run_request *request, struct shortcuts shortcuts,
                    const struct cancel *cancel, struct compilation *compilation) {
  start_compile(engine, candidate, request, shortcuts, cancel, compilation);
  bool left_broken_ir =
      !compilation->problem.kind && await_end(&candidate->job, request, cancel, compilation);
  job_close(&candidate->job);
  return left_broken_ir;
}

// Finds out what llc's IR verifier says, by running the real tool. If the real tool is not
// installed, the engine compiles up to the point where llc's verifier would run, and verifies
// there.
static struct compilation run_verifier(struct toolchain *toolchain,
                                       const struct candidate *candidate,
                                       const struct run_request *request,
                                       const struct cancel *cancel) {
  const struct command *command = candidate->testcase.command;
  struct run_request verifying = {RUN_REAL,
                                  request->extent > TO_THE_END ? request->extent : TO_THE_END,
                                  .budget = request->budget};
  verifying.budget.processor_seconds = NO_LIMIT;
  FREED char *tool = toolchain_real_tool(toolchain, command);
  if (tool)
    return toolchain_run_module(toolchain, command, candidate->module, &verifying, cancel);
  FREED_BY(candidate_free) struct candidate same = candidate_of_module(command, candidate->module);
  struct compilation run = {0};
  compile(toolchain->library->engine, &same, &verifying, (struct shortcuts){.only_verifies = true},
          cancel, &run);
  if (!run.problem.kind)
    run.has_failure = classify_run(&run.result, &run.failure, &run.problem);
  return run;
}

// Replaces the engine's result with the IR verifier's failure, if there is one. llc verifies each
// function just before instruction selection, which an engine cannot do (see engine/compile.h). So
// llc might have stopped at the broken IR before the engine's run ended.
static void prefer_verifier(struct toolchain *toolchain, const struct candidate *candidate,
                            const struct run_request *request, const struct cancel *cancel,
                            struct compilation *compilation) {
  FREED_BY(compilation_free)
  struct compilation second = run_verifier(toolchain, candidate, request, cancel);
  // If the second run could not be made, it is unknown what llc would say, so the first result is
  // void too. If the verifier has failed, the results are swapped, and the first is freed with
  // `second`.
  if (problem_is_internal(&second.problem)) {
    compilation->result.kind = PROCESS_NOT_RUN;
    problem_set(&compilation->problem, second.problem.kind, xstrdup(second.problem.text));
  } else if (second.has_failure && (second.failure.kind == FAILURE_IR_VERIFIER ||
                                    failure_crashes_ir_verifier(&second.failure))) {
    struct process_result first = compilation->result;
    compilation->result = second.result;
    second.result = first;
  }
}

void library_run(struct toolchain *toolchain, struct candidate *candidate,
                 const struct run_request *request, const struct cancel *cancel,
                 struct compilation *compilation) {
  struct shortcuts shortcuts = shortcuts_for(request, candidate->testcase.command);
  compilation->fidelity = request->fidelity == RUN_FAST ? RUN_FAST : RUN_WHOLE;
  compilation->failure.is_from_library = true;
  if (compile(toolchain->library->engine, candidate, request, shortcuts, cancel, compilation))
    prefer_verifier(toolchain, candidate, request, cancel, compilation);
}
