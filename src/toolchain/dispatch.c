#include "toolchain/dispatch.h"

#include "toolchain/library_run.h"
#include "toolchain/process_run.h"
#include "toolchain/servers.h"

// The library compiles if it can. A flag that LLVM's libraries do not know may be one of llc's own,
// so the real tool is tried after such a refusal.
void dispatch_compile(struct toolchain *toolchain, struct candidate *candidate,
                      const struct run_request *request, const struct cancel *cancel,
                      struct compilation *compilation) {
  const struct command *command = candidate->testcase.command;
  bool has_library = toolchain_has_library_for(toolchain, command), has_tried_library = false;
  if (has_library && request->fidelity != RUN_REAL) {
    library_run(toolchain, candidate, request, cancel, compilation);
    if (compilation->problem.kind != PROBLEM_UNKNOWN_FLAG)
      return;
    has_tried_library = true;
  }
  FREED char *tool = toolchain_real_tool(toolchain, command);
  // The real tool gets the module's bytes, so the library's refusal and the child that made the
  // edit are of no more use. Without a real tool, the library serves even a request for RUN_REAL.
  if (tool) {
    problem_free(&compilation->problem);
    candidate_release_child(candidate);
    struct tool_run run = {tool, command, request};
    servers_run(toolchain->servers, &run, candidate->module, cancel, compilation);
  } else if (!has_library) {
    FAIL_WITH(&compilation->problem, PROBLEM_UNREADABLE,
              "%s needs the real %s, which is not installed for LLVM %s",
              command_form(command)->name, command_tool(command), toolchain->version);
  } else if (!has_tried_library) {
    library_run(toolchain, candidate, request, cancel, compilation);
  }
}
