// Represents a command line of llc or opt, and the kind of file that the command reads.
#pragma once

#include "support/list.h"
#include "support/text.h"

enum tool { TOOL_LLC, TOOL_OPT, TOOL_NONE };

struct failure;
struct problem;
struct process_result;

// A file form holds what a command line and a toolchain must know about the kind of file that a
// tool reads. Each format of format/ has one form.
struct file_form {
  const char *name, *ending;
  const char *comment;     // The mark that starts a comment.
  const char *language;    // The language of a code block in Markdown.
  const char *run_input;   // How a RUN line gives the file to the tool.
  const char *run_discard; // What a RUN line adds if nothing checks the tool's output.
  const char *stdin_flag;  // The flag that names the form of standard input, or NULL.
  bool is_read_by_library; // LLVM's C API can read such a file.
  bool is_after_selection; // The instructions are selected, so the file is for one GPU.
  // Reading such a file frees many blocks of memory, so a warm tool is started with a larger malloc
  // cache, which saves glibc the time of merging those blocks.
  bool frees_many_blocks;
  // A text that llc can parse once before it forks, and that builds the tables which a module
  // needs; or NULL. The function tells whether a module can follow that text in one file.
  const char *preamble;
  bool (*may_follow_preamble)(const struct text *module);
  // Whether a run has refused the file in words that look like a failure. `failure` was read from
  // the run, and may be zeros. The function may be NULL.
  bool (*read_refusal)(const struct process_result *result, const struct failure *failure,
                       struct problem *problem);
};

extern const struct file_form ir_form;

// A zero-initialized command is llc with no flags.
struct command {
  enum tool tool;
  char *binary;  // The path of the very program that must compile, if the user typed one; or NULL.
  bool is_bare;  // The user named the program as plain llc or opt, without path or release.
  char *release; // The release in the program's name, such as "19" for llc-19; or NULL.
  // The flags are in the normal form of syntax/command_flags.h, without the input file and -o.
  struct list flags;
  char *triple; // The triple that the flags and the module select; NULL until it is known.
  const struct file_form *form; // The form of the file that the tool reads. NULL stands for IR.
};

// Says whether anything reads the output of a command.
enum command_output { OUTPUT_DROPPED, OUTPUT_READ };

// Returns "llc" or "opt".
const char *command_tool(const struct command *command);
const struct file_form *command_form(const struct command *command);
// Whether the command is llc on IR, so that a choice of instruction selector or optimization level
// applies to it.
bool command_selects_instructions(const struct command *command);
// Returns a copy of the command that names its triple and prints text, to run on a module on
// standard input. The caller frees the copy.
struct command command_standalone(const struct command *command, enum command_output output);
// Returns a copy of the command that starts with -mtriple and -mcpu, as in LLVM's own tests.
// `triple` is used if the command has no -mtriple. `gpu` replaces the command's GPU, unless `gpu`
// is empty.
struct command command_in_test_style(const struct command *given, const char *triple,
                                     const char *gpu);
// Returns "llc FLAG..." on one line, quoted so that both a shell and lit read each flag back
// unchanged.
char *command_line(const struct command *command);
struct command command_copy(const struct command *command);
void command_free(struct command *command);

// Returns the path of the command's tool beside this llc, with the same suffix: bin/opt-19 for
// bin/llc-19. Returns the path `llc` itself if its name is not of that form.
char *binary_beside(const char *llc, const struct command *command);

// These functions recognize a program by the last component of its path.
bool program_is_clang(const char *path);
bool program_is_lld(const char *path);
