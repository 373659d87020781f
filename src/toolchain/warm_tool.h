// A warm tool is a real llc or opt that has started once, and that forks for each test at the point
// where it would read its module. preload/fork_server/ has the part that runs inside the tool.
#pragma once

#include "toolchain/process_run.h"

struct warm_tool;

// Whether the run can be served by a tool that forks after the preamble of the module's format.
bool warm_tool_may_use_preamble(const struct tool_run *run, const struct text *module);
// Starts the tool, and does not wait for it. `preamble` may be NULL. `folder` holds the libraries
// to preload.
struct warm_tool *warm_tool_start(const struct tool_run *run, const char *stop_after,
                                  const char *preamble, const char *folder);
// Runs a test with the command that the tool was started with. The first test waits until the tool
// is ready. The result is PROCESS_NOT_RUN if the tool cannot act as a fork server.
struct process_result warm_tool_run(struct warm_tool *tool, const struct tool_run *run,
                                    uint64_t stack_limit_kb, const struct text *module,
                                    const struct cancel *cancel);
// The tool may be NULL.
void warm_tool_free(struct warm_tool *tool);
