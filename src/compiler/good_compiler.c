#include "compiler/good_compiler.h"

#include "syntax/command_flags.h"
#include "syntax/releases.h"
#include "syntax/target_flags.h"
#include "syntax/triple.h"

struct command good_compiler_command(const struct good_compiler *good, const struct command *given,
                                     enum command_output output) {
  struct command command = command_standalone(given, output);
  const char *triple = flags_get(&command.flags, "mtriple");
  int release = compiler_release(&good->compiler);
  if (triple && triple_has_version(triple) && release && release < FIRST_RELEASE_WITH_GPU_TRIPLES)
    target_flags_set_gpu(&command.flags, "", release);
  return command;
}

// Returns the command that the warm tool serves, or NULL if that is another.
static const struct command *warm_up(struct good_compiler *good, const struct command *command,
                                     const struct compile_options *options) {
  pthread_mutex_lock(&good->lock);
  if (!good->warm) {
    good->warm_command = command_copy(command);
    struct compiler real = compiler_prefer_binary(&good->compiler, command);
    good->warm = warm_tool_start(
        &(struct warm_request){&real, &good->warm_command, options, good->engine_folder});
  }
  pthread_mutex_unlock(&good->lock);
  return command->tool == good->warm_command.tool &&
                 lists_equal(&command->flags, &good->warm_command.flags)
             ? &good->warm_command
             : NULL;
}

struct compilation good_compiler_run(struct good_compiler *good, const struct candidate *candidate,
                                     const struct compile_options *options,
                                     const struct cancel *cancel) {
  FREED_BY(command_free)
  struct command command =
      good_compiler_command(good, candidate->testcase.command, options->output);
  // The other compiler's failure tells nothing of what this one may skip.
  struct compile_options own = {options->limits, .output = options->output};
  own.limits.processor_seconds = 0;
  own.shortcuts.stops_at_error = options->shortcuts.stops_at_error;
  own.shortcuts.reuses_children = own.shortcuts.skips_stack_dump =
      own.shortcuts.stops_at_error && options->shortcuts.reuses_children;
  struct compiler real = compiler_prefer_binary(&good->compiler, &command),
                  compiler = own.shortcuts.stops_at_error ? good->compiler : real;
  bool may_be_warm = own.shortcuts.stops_at_error && !real.kind->is_engine &&
                     (!compiler.kind->is_engine || command.tool == TOOL_LLC_ON_MIR);
  const struct command *served = may_be_warm ? warm_up(good, &command, &own) : NULL;
  compiler = served ? warm_tool_compiler(good->warm) : compiler;
  FREED_BY(candidate_free)
  struct candidate same = candidate_of_module(served ? served : &command, candidate->module);
  return compiler_run(&compiler, &same, &own, cancel);
}

char *good_compiler_objection(const struct good_compiler *good,
                              const struct compilation *compilation) {
  const struct problem *problem = &compilation->problem;
  bool is_of_flags = problem->kind == PROBLEM_BAD_FLAG || problem->kind == PROBLEM_UNKNOWN_FLAG ||
                     problem->kind == PROBLEM_BAD_TARGET;
  FREED char *refusal = problem->kind ? problem_describe(problem, NULL) : NULL;
  if (refusal)
    return xformat("the good LLVM %s %s\n%s", good->version,
                   is_of_flags ? "refuses the flags" : "cannot read the module", refusal);
  if (compilation->unknown_intrinsics)
    return xformat("the good LLVM %s does not know %s", good->version,
                   compilation->unknown_intrinsics);
  return compilation->has_failure ? xformat("the good LLVM %s fails on it too\n%s", good->version,
                                            compilation->failure.message)
                                  : NULL;
}

void good_compiler_free(struct good_compiler *good) {
  warm_tool_free(good->warm);
  command_free(&good->warm_command);
  free(good->version);
  free(good->binary);
  free(good->library);
}
