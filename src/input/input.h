// What an input file comes to, whatever its form.
#pragma once

#include "input/command_parser.h"
#include "process/cancel.h"
#include "support/text.h"

struct input_options {
  const char *clang;           // --clang, or NULL
  const struct cancel *cancel; // stops a running clang; may be NULL
};

struct input {
  struct text module; // text IR or bitcode, ready for LLVM; lines keep their numbers in the file
  bool is_bitcode;
  ARRAY(struct command) commands; // the input's own, in order, without repeats
  const char *commands_origin;    // "the RUN line", "the report", "the clang reproducer", "the log"
  char *release;                  // the LLVM release that the file names, as "19", or NULL
  char *source_path;              // the file beside a reproducer that was read too, or NULL
  struct list notes;              // what the user should be told, such as dropped flags
};
