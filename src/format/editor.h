// An editor holds a current test case, lists the sites that each pass has in it, and makes the
// candidate in which some of those sites are edited. A pass is a kind of edit, and a site is one
// place where that edit can be made. Each format opens its own kind of editor, and one more kind
// edits a command's flags. Only one thread at a time may use an editor, except where a function
// says otherwise.
#pragma once

#include "toolchain/toolchain.h"

struct editor;

// Only editors of modules have the functions from `labels` on. The functions from `convert` on may
// be NULL.
struct editor_kind {
  // This table is indexed by pass number. An editor of modules implements only the passes for which
  // `has_pass` holds.
  const struct pass_info *passes;
  size_t pass_count; // This is at most PASS_COUNT, for which the statistics have room.
  bool (*has_pass)(size_t pass);

  // Prepares to edit the test case that editor_set_current() has just stored.
  bool (*load)(struct editor *editor, const struct cancel *cancel, char **error);
  // Counts the sites of a pass or a derivation, which is an edit that an analysis makes and the
  // search does not, such as keeping one function alone. Returns false if the pass has crashed.
  // The weights last until the next test case.
  bool (*list)(struct editor *editor, size_t pass, const uint32_t **weights, size_t *count);
  // Starts to make a candidate. Any thread may call this function once the pass has been listed.
  // The candidate needs a bound on its size unless it is smaller by construction. `next_run` is the
  // run that the candidate is meant for, or NULL.
  struct candidate (*make)(struct editor *editor, const struct trial *trial,
                           const struct run_request *next_run);
  // Measures how much there is to reduce. The search returns to coarse cuts when this drops.
  uint64_t (*size)(const struct testcase *testcase);
  void (*free)(struct editor *editor);

  // Adds a label for each site of the pass that has just been listed.
  void (*labels)(struct editor *editor, size_t pass, struct list *labels);
  // Returns the current test case as a candidate, without any edit.
  struct candidate (*unchanged)(struct editor *editor);
  // Prints the input in the layout that LLVM prints.
  bool (*print_input)(struct editor *editor, const struct cancel *cancel, struct text *printed);
  // Adds the names in a result that the pass `names` has not made regular. Returns the result's IR,
  // which own_words.c searches for more of the user's words.
  char *(*list_own_names)(const struct editor *editor, const struct testcase *result,
                          struct list *names);

  // Converts any module between text and bitcode. Any thread may call this function.
  bool (*convert)(const struct editor *editor, const struct text *module, enum encoding encoding,
                  const struct cancel *cancel, struct text *converted);
  // Whether a small kernel has been seen to compile under the command's flags.
  bool (*has_compiled_kernel)(struct editor *editor);
  // Ends the editor's processes. They start again when they are needed.
  void (*stop_processes)(struct editor *editor);
};

// Each kind of editor has a structure of its own, which starts with this one.
struct editor {
  const struct editor_kind *kind;
  // The input borrows its module, which is the user's text or `stand_in`.
  struct testcase input;
  struct text stand_in; // This text replaces the user's, as the disassembly of bitcode does.
  struct text details;  // This holds what reading the input has shown; see module_detail().
  struct toolchain *_Atomic library; // The engine of this release edits. It may be NULL.
  const struct testcase *current;    // This is the input until editor_set_current() is called.
  const struct edit_policy *policy;
};

// This is the policy of an editor that derives modules and reduces none.
extern const struct edit_policy no_edit_policy;

void editor_init(struct editor *editor, const struct editor_kind *kind,
                 const struct command *command, const struct text *input);
// Makes the text the editor's input. The editor takes ownership of the text.
void editor_replace_input(struct editor *editor, struct text stand_in);
// The test case, the policy and the cancel are borrowed until the next call.
bool editor_set_current(struct editor *editor, const struct testcase *testcase,
                        const struct edit_policy *policy, const struct cancel *cancel,
                        char **error);
// Lists the sites of a pass or a derivation, and returns their number. `labels` may be NULL.
size_t editor_count_sites(struct editor *editor, size_t pass, struct list *labels);
struct candidate editor_make_site(struct editor *editor, size_t pass, size_t site);
// Converts a module to text or to bitcode. Returns false if the editor has no library, or if the
// library cannot convert the module.
bool editor_convert(const struct editor *editor, const struct text *module, enum encoding encoding,
                    const struct cancel *cancel, struct text *converted);
void editor_stop_processes(struct editor *editor);
// The editor may be NULL. The argument is an address, as FREED_BY() needs it.
void editor_free(struct editor **editor);

// Several kinds of editor use these two functions as their `size` and their `unchanged`.
uint64_t editor_size_of_module(const struct testcase *testcase);
struct candidate editor_borrow_current(struct editor *editor);
