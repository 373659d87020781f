// A toolchain is one LLVM that can compile modules: an installed release, or an llc, opt or clang
// that the user has named (a "program"). The toolchain decides which process serves a run, and owns
// the servers that hide the time LLVM takes to start. A toolchain never moves in memory, and any
// thread may use it.
#pragma once

#include "toolchain/candidate.h"

struct engine;
struct servers;

struct toolchain {
  // A release's name is its version, made unique ("22.1.8-2"). A program has the name of its
  // library, or else its own version.
  const char *name;
  const char *version;
  int release;   // The major version: 19 for LLVM 19.1.7, or 0 if a program does not say.
  char *program; // The path of the user's program, or NULL for a release.
  // The release whose shared library compiles in-process. A release is its own library. The pointer
  // is NULL for a program that is linked statically or is a script.
  struct toolchain *library;
  const struct installation *installation; // The installation is NULL for a program.
  bool is_built_for; // Whether configure found this release when the tool was built.

  // Fills in the compilation's fidelity, and its result or its problem. Unit tests put a fake here.
  void (*compile)(struct toolchain *toolchain, struct candidate *candidate,
                  const struct run_request *request, const struct cancel *cancel,
                  struct compilation *compilation);
  struct engine *engine;   // Only toolchain/ and format/ir/ use the engine of a release.
  struct servers *servers; // Only toolchain/ uses the servers.
};

// Compiles a candidate that has been awaited, and reads the failure or the refusal from the output.
struct compilation toolchain_run(struct toolchain *toolchain, struct candidate *candidate,
                                 const struct run_request *request, const struct cancel *cancel);
struct compilation toolchain_run_module(struct toolchain *toolchain, const struct command *command,
                                        const struct text *module,
                                        const struct run_request *request,
                                        const struct cancel *cancel);
// Announces one run of RUN_REAL, so that the real tool can load LLVM before the module exists.
void toolchain_prepare_run(struct toolchain *toolchain, const struct command *command,
                           const struct run_request *request);

// Returns the path of the real llc or opt that runs the command, or NULL if none is installed.
char *toolchain_real_tool(const struct toolchain *toolchain, const struct command *command);
// Whether a library stands in for the real tool in runs of this command that are not RUN_REAL. The
// two have different heaps and stack frames, so a crash may show in only one of them.
bool toolchain_has_library_for(const struct toolchain *toolchain, const struct command *command);
// Whether the real tool knows a flag that the library lacks. If it does, the real tool serves all
// later commands that have the flag.
bool toolchain_learn_flag(struct toolchain *toolchain, const struct command *command,
                          const char *flag, const struct cancel *cancel);
// Adds the GPUs that -mcpu=help lists.
void toolchain_list_gpus(struct toolchain *toolchain, enum tool tool, const char *triple,
                         struct list *gpus);
// Adds the subtarget features of amdgcn, without a sign.
void toolchain_list_features(struct toolchain *toolchain, struct list *features);
