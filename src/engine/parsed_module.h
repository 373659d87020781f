// A module in memory, together with the text that it was parsed from. This file reads a module as
// llc does, verifies it and prints it.
//
// Text is what travels between processes and what the user gets. Every candidate is printed and
// read again before it is compiled, so a verdict is about exactly those bytes.
#pragma once

#include "engine/target.h"

struct parsed_module {
  LLVMContextRef context;
  LLVMModuleRef module;
  // The module as an engine has printed it. This is NULL for the user's own input, which may be
  // spelled in other ways than LLVM prints.
  const char *text;
  char *triple;               // The triple that the module is compiled for.
  bool may_have_blockaddress; // Whether `text` has a blockaddress, which names a block.
  bool added_layout; // Whether the data layout came from the target, and so is not printed.
};

// Parses the user's own text or bitcode, which must be followed by a NUL.
bool parsed_module_read(struct parsed_module *parsed, struct target *target,
                        const struct text *bytes, struct problem *problem);
// Parses text that parsed_module_print() returned and that a pass may have edited since. The text
// must outlive the module.
bool parsed_module_read_printed(struct parsed_module *parsed, struct target *target,
                                const char *text, struct problem *problem);
bool parsed_module_verify(const struct parsed_module *parsed, struct problem *problem);
// Returns the module's text, without comments or anything that parsing restores. Printing strips
// the attributes of intrinsics and an added data layout from the module itself, so parse the text
// again before compiling.
char *parsed_module_print(struct parsed_module *parsed);
void parsed_module_free(struct parsed_module *parsed);
