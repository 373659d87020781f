// Edits IR in an engine, through LLVM's shared library. engine/passes/ holds the passes.
#pragma once

#include "format/format.h"

// Reads the module in the request's library. Returns NULL with a problem if that fails.
struct editor *library_editor_open(const struct open_request *request, struct problem *problem);
// Creates an editor that has no library yet, and has read nothing.
struct editor *library_editor_create(const struct open_request *request);
// Gives a library to an editor from library_editor_create().
void library_editor_use(struct editor *editor, struct toolchain *library);
// Returns what an engine of this release would be told before it reads one of the editor's modules.
struct engine_setup library_editor_setup(const struct editor *editor,
                                         const struct toolchain *library);
