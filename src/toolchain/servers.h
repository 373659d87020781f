// Keeps the processes of a toolchain's real llc and opt that are started ahead of a run. A warm
// tool forks for each test (see warm_tool.h), and a standby waits for one module (see standby.h). A
// server is looked up by the arguments that it was started with. Any thread may use the servers.
#pragma once

#include "toolchain/process_run.h"

struct servers;

// `folder` holds the libraries to preload, and is borrowed.
struct servers *servers_create(const char *folder);
void servers_free(struct servers *servers);

// Runs the tool in the fastest way that the request allows, and fills in the compilation's result
// and its fidelity.
void servers_run(struct servers *servers, const struct tool_run *run, const struct text *module,
                 const struct cancel *cancel, struct compilation *compilation);
// Starts a standby for the run, unless one is waiting already.
void servers_prepare_run(struct servers *servers, const struct tool_run *run);

// The servers also remember the flags that only the real tool knows.
void servers_note_flag_of_real_tool(struct servers *servers, const char *flag);
// Whether one of the flags has been noted as known only to the real tool.
bool servers_library_lacks_flag(struct servers *servers, const struct list *flags);
