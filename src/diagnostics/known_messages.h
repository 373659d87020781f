// Recognizes the error messages of the AMDGPU back end, and gives each its kind of failure and its
// signature.
#pragma once

#include "diagnostics/failure.h"

// Reads the text after "LLVM ERROR: " or "error: " into the fields of `failure` that it gives.
// `failure->kind` stays as it is unless the message has a kind of its own. Returns false if the
// message is about bad input.
bool message_read(const char *text, struct failure *failure);
// Sets the failure's subject and operation from a printed node or machine instruction, unless the
// failure already has a subject.
void message_set_subject(struct failure *failure, const char *text);
// Returns the guards that a complaint of the machine verifier calls for.
unsigned message_guards(const char *text);
