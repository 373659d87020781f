// The messages of the AMDGPU back end: what kind of failure each is, and its signature.
#pragma once

#include "diagnostics/failure.h"

// Reads the text after "LLVM ERROR: " or "error: " into those fields of `failure` that it tells of;
// `kind` stays as it is for a message that no row knows. False if the message is about bad input.
bool message_read(const char *text, struct failure *failure);
// Sets the subject and the operation from a printed node or machine instruction.
void message_set_subject(struct failure *failure, const char *text);
// The guards that a complaint of the machine verifier calls for.
unsigned message_guards(const char *text);

// Whether release 1.0 may have given such a message another id.
bool message_has_corrected_id(const char *text);
