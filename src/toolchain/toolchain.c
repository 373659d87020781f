#include "toolchain/toolchain.h"

#include "diagnostics/classify.h"
#include "syntax/tokens.h"
#include "toolchain/process_run.h"
#include "toolchain/servers.h"
#include "toolchain/shortcuts.h"
#include "toolchain/tool_info.h"

#include <string.h>

// A toolchain that the user has named by a program has no installation, so its other tool is looked
// for beside that program.
char *toolchain_real_tool(const struct toolchain *toolchain, const struct command *command) {
  return toolchain->program ? binary_beside(toolchain->program, command)
                            : installation_tool(toolchain->installation, command_tool(command));
}

bool toolchain_has_library_for(const struct toolchain *toolchain, const struct command *command) {
  return toolchain->library && command_form(command)->is_read_by_library &&
         !(toolchain->servers && servers_library_lacks_flag(toolchain->servers, &command->flags));
}

bool toolchain_learn_flag(struct toolchain *toolchain, const struct command *command,
                          const char *flag, const struct cancel *cancel) {
  FREED char *tool = toolchain_real_tool(toolchain, command);
  bool knows = tool && tool_info_knows_flag(tool, flag, cancel);
  if (knows)
    servers_note_flag_of_real_tool(toolchain->servers, flag);
  return knows;
}

// Classifies the result of the run as a failure, a problem or a success.
static void read_outcome(const struct command *command, struct compilation *compilation) {
  struct problem *problem = &compilation->problem;
  struct failure *failure = &compilation->failure;
  // The run itself has set `is_from_library` and `faults_at_null`, which the diagnostics do not
  // tell, so they must survive the classification.
  struct failure seen = *failure;
  if (compilation->processor_seconds <= 0)
    compilation->processor_seconds = compilation->result.processor_seconds;
  if (!problem->kind)
    compilation->has_failure = classify_run(&compilation->result, failure, problem);
  failure->is_from_library = seen.is_from_library;
  failure->faults_at_null = seen.faults_at_null;
  // llc rejects invalid MIR in words that look like a failure. The format recognizes such a
  // refusal, which then counts as a problem of the module.
  const struct file_form *form = command_form(command);
  if (form->read_refusal && !problem_is_internal(problem) && problem->kind != PROBLEM_BAD_FLAG &&
      form->read_refusal(&compilation->result, failure, problem)) {
    failure_free(failure);
    compilation->has_failure = false;
  }
}

// Whether the run has skipped a stack dump that is needed after all, to say where the child has
// crashed.
static bool lacks_stack_dump(const struct compilation *compilation,
                             const struct run_request *request, const struct command *command) {
  enum failure_kind kind = compilation->failure.kind;
  return compilation->fidelity == RUN_FAST && shortcuts_for(request, command).skips_stack_dump &&
         (problem_is_internal(&compilation->problem) ||
          (compilation->has_failure && kind != FAILURE_HANG && !failure_is_known_by_message(kind)));
}

struct compilation toolchain_run(struct toolchain *toolchain, struct candidate *candidate,
                                 const struct run_request *request, const struct cancel *cancel) {
  const struct command *command = candidate->testcase.command;
  struct compilation compilation = {0};
  toolchain->compile(toolchain, candidate, request, cancel, &compilation);
  read_outcome(command, &compilation);
  // A single run that has crashed without its stack dump is made again with one. A run that is one
  // of many does without, as a second compile would slow the search.
  if (request->repeats || request->ignores_kind_of_failure || cancel_is_fired(cancel) ||
      !lacks_stack_dump(&compilation, request, command))
    return compilation;
  compilation_free(&compilation);
  struct run_request dumping = *request;
  dumping.needs_stack_dump = true;
  return toolchain_run_module(toolchain, command, candidate->module, &dumping, cancel);
}

struct compilation toolchain_run_module(struct toolchain *toolchain, const struct command *command,
                                        const struct text *module,
                                        const struct run_request *request,
                                        const struct cancel *cancel) {
  FREED_BY(candidate_free) struct candidate candidate = candidate_of_module(command, module);
  return toolchain_run(toolchain, &candidate, request, cancel);
}

void toolchain_prepare_run(struct toolchain *toolchain, const struct command *command,
                           const struct run_request *request) {
  FREED char *tool = toolchain->servers ? toolchain_real_tool(toolchain, command) : NULL;
  if (tool)
    servers_prepare_run(toolchain->servers, &(struct tool_run){tool, command, request});
}

static char *help_on_targets(struct toolchain *toolchain, enum tool tool, const char *triple) {
  return toolchain->library ? engine_help_gpus(toolchain->library->engine, tool, triple)
                            : process_help_gpus(toolchain->program, tool, triple);
}

void toolchain_list_gpus(struct toolchain *toolchain, enum tool tool, const char *triple,
                         struct list *gpus) {
  FREED char *help = help_on_targets(toolchain, tool, triple);
  tool_info_read_gpus(help, gpus);
}

void toolchain_list_features(struct toolchain *toolchain, struct list *features) {
  FREED char *help = help_on_targets(toolchain, TOOL_LLC, "amdgcn--");
  // The features follow the GPUs, in lines of the same form.
  const char *heading = strstr(help, "Available features");
  tool_info_read_gpus(heading ? line_after(heading) : "", features);
}

void compilation_free(struct compilation *compilation) {
  process_result_free(&compilation->result);
  problem_free(&compilation->problem);
  failure_free(&compilation->failure);
  compilation->has_failure = false;
  replace_string(&compilation->unknown_intrinsics, NULL);
}
