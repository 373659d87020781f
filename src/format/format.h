// A format gathers all that differs between the languages in which a test case can be written. The
// formats are IR, of which bitcode is an encoding, and MIR. formats.h lists them.
#pragma once

#include "format/editor.h"

// These are the releases whose libraries may edit a module. The likeliest release comes first.
struct libraries {
  struct toolchain **items;
  size_t count;
};

// This request asks a format to open an editor. The editor borrows the module and the command for
// as long as it lives.
struct open_request {
  const struct text *module;
  bool is_bitcode, is_printed;
  const struct command *command;
  bool runs_command;          // The command will be run; a script alone needs none.
  struct toolchain *compiler; // This toolchain will compile the candidates. It may be NULL.
  struct toolchain *library;  // This release is to edit. If it is NULL, the text is edited.
  // If `library` is NULL, one of these releases may take over once it can read the module.
  struct libraries successors;
  bool needs_text;      // Bitcode that no library reads has to be disassembled.
  bool will_reduce;     // Many edits will follow.
  bool guards_kernels;  // Edits must keep how kernels are launched.
  struct budget budget; // This budget limits the reading of the module.
  const struct cancel *cancel;
  struct list *notes; // This list gets what the user should be told. It may be NULL.
};

struct validity_request {
  struct toolchain *toolchain;
  const struct command *command;
  const struct text *module;
  const struct compilation *compilation; // This is the command's run on the module, or NULL.
  bool trusts_repair;                    // Skip the costly checks, and rely on the editor's repair.
  struct budget budget;
  const struct cancel *cancel;
};

// A stripped module has no target of its own, so the flags alone decide what it is compiled for.
struct stripped_module {
  char *module;
  bool had_attributes;  // A function had "target-cpu" or "target-features".
  struct list features; // These are the features of the first function that had any.
};

// A function that is called optional is NULL if the format needs no such step.
struct format {
  const struct file_form *form;

  // These functions read an input.
  // Whether a text is in this format. The first format needs no such function, as it takes every
  // text that no other format recognizes.
  bool (*recognize)(const char *text);
  // Undoes what pasting does to a file. This function is optional.
  void (*tidy_paste)(struct text *module);
  // Makes a command fit the format. `names_program` is false if only flags were given. This
  // function is optional.
  void (*adapt_command)(struct command *command, bool names_program);
  // Mends a text that LLVM has printed but cannot parse. Returns the mended text, or NULL if the
  // parser's complaint is about no known fault of the printer. `change` gets a few words on what
  // was done. This function is optional.
  char *(*mend)(const char *text, const char *complaint, const char **change);

  // These functions edit a module.
  struct editor *(*open)(const struct open_request *request, struct problem *problem);
  bool (*has_pass)(size_t pass);
  // Checks a candidate in ways that the format's editor cannot. This function is optional.
  bool (*check_valid)(const struct validity_request *request, struct problem *problem);

  // These functions analyse a module. `operations` lists the operations of one function, or of all
  // functions if none has that name.
  struct list (*operations)(const char *module, const char *function);
  struct stripped_module (*strip_target)(const char *module);

  // The remaining members serve to write a lit test or a report. `disarm` respells what lit would
  // take for a directive, and is optional.
  char *(*disarm)(const char *module);
  // Returns the name of the function that a test is about, or "".
  char *(*function_under_test)(const char *module, const struct failure *failure);
  // Puts the functions in the order of the tool's output. This function is optional.
  char *(*order_for_test)(const char *module, const struct command *command);
  // Appends the module with FileCheck's labels in it. Returns false if no label could be added.
  bool (*add_checks)(struct text *test, const char *module, const struct command *command);
  const char *explorer_language; // This is Compiler Explorer's name for the format, or NULL.
};

// A text is mended at most this often. Each mend removes one kind of fault, and no text that LLVM
// prints has more kinds than this.
enum { MAX_MENDS = 8 };

static inline void stripped_module_free(struct stripped_module *stripped) {
  free(stripped->module);
  list_free(&stripped->features);
}
