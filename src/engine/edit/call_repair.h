// Repairs calls that an edit has made invalid. A few calls, such as musttail calls and
// llvm.amdgcn.cs.chain, are valid only if their function has a certain type or calling convention,
// or if certain instructions follow them.
#pragma once

#include "engine/edit/edit_context.h"

// Drops the tail call markers, or removes the calls of an intrinsic, that the verifier's message
// `complaint` blames. Returns false if the message blames neither.
bool call_repair(struct edit *edit, const char *complaint);
