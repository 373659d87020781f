// An LLVM on this machine, as far as its files tell.
#pragma once

#include "process/cancel.h"

struct installation {
  char *prefix, *tool_folder;
  char *library; // libLLVM, or that of the AMDGPU back end where there are many
  char *host;    // its llc or opt, if that loads the library and an engine needs it; else NULL
};

// Each is false if there is no shared library.
bool installation_of_tool(const char *tool, const struct cancel *cancel,
                          struct installation *found);
bool installation_in(const char *prefix, const struct cancel *cancel, struct installation *found);
// The path of llc or opt under a prefix, shared or static; or NULL.
char *installation_tool_in(const char *prefix, const char *name);
void installation_free(struct installation *installation);
