// What an input file comes to, whatever its form.
#pragma once

#include "input/command_parser.h"
#include "process/cancel.h"
#include "support/text.h"

struct input_options {
  const char *clang;           // --clang, or NULL
  const struct cancel *cancel; // stops a running clang or lld; may be NULL
  // The path of such a program in an installation of that release, or NULL. May be NULL itself.
  char *(*find_tool)(const void *context, const char *release, const char *name);
  const void *context;
};

// Of the build that an input was taken from. Each is NULL if it is not known.
struct build_facts {
  char *compiler;  // the path of the clang, lld or llc that failed
  char *toolchain; // what that calls itself
  char *gpus;      // that the build compiled for
  char *shown;     // what it printed
  bool is_trusted; // the user's own command has just run it; otherwise a file names it
};

struct input {
  struct text
      module; // text IR, bitcode or MIR, ready for LLVM; lines keep their numbers in the file
  bool is_bitcode, is_mir;
  ARRAY(struct command) commands; // the input's own, in order, without repeats
  const char *commands_origin;    // "the RUN line", "the report", "the clang reproducer", "the log"
  char *release;                  // the LLVM release that the file names, as "19", or NULL
  char *source_path; // what else was read: a reproducer's source, a command's file; or NULL
  // If `pipe_from` has flags: an opt whose output an llc takes. They are tried together if no
  // command fails alone.
  struct command pipe_from, pipe_to;
  struct build_facts build;
  struct list notes; // what the user should be told, such as dropped flags
};
