// A few calls make demands on their function: on its type, its convention or what follows them.
#pragma once

#include "engine/edit/edit_context.h"

// Weakens or removes those that the verifier's complaint names. False if it names none.
bool call_repair(struct edit *edit, const char *complaint);
