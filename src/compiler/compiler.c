#include "compiler/compiler.h"

#include "diagnostics/classify.h"
#include "diagnostics/mir_refusal.h"
#include "diagnostics/shown_failure.h"
#include "toolchain/tool_info.h"

#include <stdlib.h>

struct compilation compiler_run(const struct compiler *compiler, struct candidate *candidate,
                                const struct compile_options *options,
                                const struct cancel *cancel) {
  struct compilation compilation = {0};
  compiler->kind->run(compiler, candidate, options, cancel, &compilation);
  if (compilation.processor_seconds <= 0)
    compilation.processor_seconds = compilation.result.processor_seconds;
  if (compiler->binary && program_is_clang(compiler->binary) && !compiler->kind->is_engine &&
      compilation.result.diagnostics.length) {
    struct text respelled = diagnostics_as_llc_prints(compilation.result.diagnostics.data);
    text_free(&compilation.result.diagnostics);
    compilation.result.diagnostics = respelled;
  }
  if (!compilation.problem.kind)
    compilation.has_failure =
        classify_run(&compilation.result, &compilation.failure, &compilation.problem);
  if (candidate->testcase.command->tool == TOOL_LLC_ON_MIR &&
      !problem_is_ours(&compilation.problem) && compilation.problem.kind != PROBLEM_BAD_FLAG &&
      mir_refusal_read(&compilation.result, &compilation.failure, &compilation.problem)) {
    failure_free(&compilation.failure);
    compilation.has_failure = false;
  }
  return compilation;
}

char *compiler_program(const struct compiler *compiler, const struct command *command) {
  return compiler->binary ? binary_beside(compiler->binary, command)
                          : engine_tool(compiler->engine, command_tool(command));
}

void compiler_list_gpus(const struct compiler *compiler, enum tool tool, const char *triple,
                        struct list *gpus) {
  FREED char *help =
      compiler->kind->help_gpus(compiler, tool == TOOL_OPT ? tool : TOOL_LLC, triple);
  tool_info_read_gpus(help, gpus);
}

int compiler_release(const struct compiler *compiler) {
  return (int)strtol(compiler->version, NULL, 10);
}

void compilation_free(struct compilation *compilation) {
  process_result_free(&compilation->result);
  problem_free(&compilation->problem);
  failure_free(&compilation->failure);
  compilation->has_failure = false;
  replace_string(&compilation->unknown_intrinsics, NULL);
}
