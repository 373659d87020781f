// A real llc or opt that has started once, and forks for each test where it would read its input.
#pragma once

#include "compiler/compiler.h"

struct warm_tool;

struct warm_request {
  const struct compiler *compiler; // of processes
  const struct command *command;
  const struct compile_options *options;
  const char *engine_folder;
};

// It does not wait. Until it serves, tests wait for it; if it never does, they get new processes.
struct warm_tool *warm_tool_start(const struct warm_request *request);
// A compiler whose runs fork there, if they have the same command and stop after the same pass.
// Otherwise it runs as the compiler that was started.
struct compiler warm_tool_compiler(struct warm_tool *tool);
bool warm_tool_has_served(struct warm_tool *tool);
// NULL is allowed.
void warm_tool_free(struct warm_tool *tool);
