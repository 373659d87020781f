// A module in memory with the text that it came from; reading it as llc does, and printing it.
//
// Text is what travels between processes and what the user gets. Every candidate is printed and
// read again before it is compiled, so a verdict is about exactly those bytes.
#pragma once

#include "engine/target.h"

struct parsed_module {
  LLVMContextRef context;
  LLVMModuleRef module;
  const char *text;     // NULL for the user's own input, whose spelling is not LLVM's
  char *triple;         // what it is compiled for
  bool may_name_blocks; // in a blockaddress of `text`
  bool added_layout;    // the data layout is the target's, and is not printed
};

// The user's own text or bitcode, which must be followed by a NUL.
bool parsed_module_read(struct parsed_module *parsed, struct target *target,
                        const struct text *bytes, struct problem *problem);
// What parsed_module_print() gave, perhaps edited. It must outlive the module.
bool parsed_module_read_printed(struct parsed_module *parsed, struct target *target,
                                const char *text, struct problem *problem);
bool parsed_module_verify(const struct parsed_module *parsed, struct problem *problem);
// The text without comments or anything that reading restores. It spoils the module.
char *parsed_module_print(struct parsed_module *parsed);
void parsed_module_free(struct parsed_module *parsed);
