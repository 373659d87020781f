// Edits MIR as text in the driver, because LLVM's C API cannot read it. The editor has no table of
// opcodes, so a candidate may be invalid; llc verifies each one before it runs any pass.
#pragma once

#include "format/editor.h"

struct editor *mir_editor_create(const struct command *command, const struct text *input);
// Whether the editor implements a pass.
bool mir_editor_has_pass(size_t pass);
