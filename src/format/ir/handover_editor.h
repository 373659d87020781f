// Edits IR that no LLVM library can read. The IR is edited as plain text until a library can read
// what is left of it, and in that library from then on. This handover is a site of the pass
// `reprint`, and is tested like any candidate: the toolchain must read what the library prints, and
// still fail on it.
#pragma once

#include "format/format.h"

struct editor *handover_editor_open(const struct open_request *request, struct problem *problem);
