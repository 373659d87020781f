// Locates the files of one LLVM installation: its prefix, its tools and its shared library.
#pragma once

#include "process/cancel.h"

struct installation {
  char *prefix, *tool_folder;
  // The path of libLLVM, or of the AMDGPU back end's library in a build with many shared libraries.
  char *library;
  // The llc or opt that loads the library, into which the engine is preloaded. The host is NULL if
  // the engine runs in the launcher or is linked to LLVM.
  char *host;
};

// These two functions describe the installation of an llc or opt, or the installation under a
// prefix. They return false if they find no shared library of LLVM.
bool installation_of_tool(const char *tool, const struct cancel *cancel,
                          struct installation *found);
bool installation_in(const char *prefix, const struct cancel *cancel, struct installation *found);
// Returns the path of a tool such as llc under a prefix, or NULL. The tool may be linked
// statically.
char *installation_tool_in(const char *prefix, const char *name);
// Returns the path of a program of the installation, or NULL if that is not installed.
char *installation_tool(const struct installation *installation, const char *name);
void installation_free(struct installation *installation);
