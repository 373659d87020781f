// A command line of llc or opt.
#pragma once

#include "support/list.h"

enum tool { TOOL_LLC, TOOL_OPT, TOOL_NONE, TOOL_LLC_ON_MIR };

// How the files that a tool reads are written.
struct file_form {
  const char *ending, *comment;
  const char *language;   // of a block in Markdown
  const char *run_input;  // how a RUN line gives the file, and gets the output
  const char *stdin_flag; // that says what is on standard input, or NULL
};

// Zero-initialized, it is llc with no flags.
struct command {
  enum tool tool;
  char *binary;      // a path that the user typed: that very program compiles. Else NULL
  bool is_bare;      // the user typed llc or opt, and no more
  char *release;     // "19" from llc-19, else NULL
  struct list flags; // in the normal form of syntax/command_flags.h, without input file or -o
  char *triple;      // what the flags and the module come to, once that is known; else NULL
};

enum command_output { OUTPUT_DROPPED, OUTPUT_READ };

// "llc" or "opt".
const char *command_tool(const struct command *command);
const struct file_form *command_form(const struct command *command);
// A copy that does the same for a module on standard input, and prints text. The caller frees it.
struct command command_standalone(const struct command *command, enum command_output output);
// A copy, led by the triple and the GPU as in LLVM's own tests. `triple` serves if it has none;
// `gpu` replaces its own, unless it is empty.
struct command command_in_test_style(const struct command *given, const char *triple,
                                     const char *gpu);
// "llc FLAG...", on one line, quoted so that both a shell and lit read each flag back as it is.
char *command_line(const struct command *command);
struct command command_copy(const struct command *command);
void command_free(struct command *command);

// The command's tool in the folder of another, named alike: bin/opt-19 beside bin/llc-19.
char *binary_beside(const char *llc, const struct command *command);

// By the last part of the path.
bool program_is_clang(const char *path);
bool program_is_lld(const char *path);
