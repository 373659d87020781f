// Defines an input: the module, the commands and the other facts that are read from an input file
// of any form. input/load.h reads the file.
#pragma once

#include "input/command_parser.h"
#include "process/cancel.h"
#include "support/text.h"

struct input_options {
  const char *clang;           // The value of --clang, or NULL.
  const struct cancel *cancel; // Cancelling stops a running clang or lld. This may be NULL.
  // Returns the path of the program `name` in an installation of `release`, or NULL. The function
  // pointer may be NULL.
  char *(*find_tool)(const void *context, const char *release, const char *name);
  const void *context;
  double link_seconds; // The time limit for linking an archive of lld.
};

// These facts describe the build that an input was taken from. A string is NULL if it is not known.
struct build_facts {
  char *compiler;  // The path of the clang, lld or llc that failed.
  char *toolchain; // That program's version banner, or "comgr".
  // The name of the front end, if the module was taken at the entrance of its back end. The library
  // is the shared LLVM that it ran, or NULL if it has LLVM linked in.
  char *front_end, *library;
  char *gpus;          // The GPUs that the build compiled for.
  char *shown;         // The diagnostics that the program printed.
  char *source;        // The source file that the program compiled.
  char *why_no_module; // Why no module could be captured, although the program failed in LLVM.
  // The user's own command has just run `compiler`. If this is false, only a file names the
  // program.
  bool is_trusted;
  bool was_silenced; // The command has sent the program's messages to /dev/null or to a file.
  // The program has printed an error for another module, and has then crashed on this one.
  bool has_foreign_error;
};

struct input {
  // The module is text IR, bitcode or MIR, ready for LLVM. Its lines keep their numbers in the
  // file.
  struct text module;
  // All modules that a report or a log holds, the likeliest first. `module` is a copy of one of
  // them.
  struct list pasted_modules;
  char *quoted; // The lines of a report or a log that show a failure of LLVM, or NULL.
  const struct format *format; // This is NULL until there is a module.
  bool is_bitcode;
  ARRAY(struct command) commands; // The input's own commands, in order and without repeats.
  // Where the commands came from, for messages: "the RUN line", "the report", "the log" and so on.
  const char *commands_origin;
  char *release; // The LLVM release that the file names, such as "19"; or NULL.
  // The path of another file that was read, such as a reproducer's source or the input of a
  // captured command; or NULL.
  char *source_path;
  // If `pipe_from` has flags, it is an opt command whose output is piped to the llc command
  // `pipe_to`. The two are tried together if no command fails alone.
  struct command pipe_from, pipe_to;
  struct build_facts build;
  struct list notes; // Messages for the user, such as which flags were dropped.
};
