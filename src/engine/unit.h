// A module in memory with the text that it came from; reading it as llc does, and printing it.
//
// Text is what travels between processes and what the user gets. Every candidate is printed and
// read again before it is compiled, so a verdict is about exactly those bytes.
#pragma once

#include "engine/target.h"

struct unit {
  LLVMContextRef context;
  LLVMModuleRef module;
  const char *text;  // NULL for the user's own input, whose spelling is not LLVM's
  char *triple;      // what it is compiled for
  bool added_layout; // the data layout is the target's, and is not printed
};

// `bytes` must outlive the unit, and be followed by a NUL.
bool unit_read(struct unit *unit, struct target *target, const char *bytes, size_t length,
               bool is_printed, char **error);
bool unit_verify(const struct unit *unit, char **error);
// The text without comments or anything that reading restores. It spoils the module.
char *unit_print(struct unit *unit);
void unit_free(struct unit *unit);
