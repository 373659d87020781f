// What runs a candidate, and what came of it. A compiler owns nothing, and may be copied and used
// from many threads.
#pragma once

#include "testcase/candidate.h"

enum backtrace {
  BACKTRACE_UNUSED, // the frames after a fatal error need not be waited for
  BACKTRACE_PLAIN,
  BACKTRACE_SYMBOLIZED,
};

struct compile_options {
  struct limits limits;
  struct shortcuts shortcuts; // a compiler takes those that it can
  enum command_output output;
  enum backtrace backtrace;
  // Called now and then during a long compile, if the compiler can tell its pass; or NULL.
  void (*on_pass)(void *context, const char *pass);
  void *context;
};

// One run of a compiler. Either it has a problem, or a failure, or the module compiled.
struct compilation {
  struct process_result result;
  struct problem problem;
  bool has_failure;
  struct failure failure;
  char *unknown_intrinsics; // that were compiled as plain calls, if the compiler can tell; or NULL
  bool faults_at_null;      // if the compiler can tell
  double processor_seconds; // 0 if not known
  uint64_t instructions;    // of a module that an engine had to read; else 0
};

struct compiler {
  const struct compiler_kind *kind;
  struct engine *engine; // the release; NULL for a binary of the user's that has none
  const char *binary;    // the user's binary, or NULL
  const char *version;
  void *state; // the kind's own
};

struct compiler_kind {
  bool is_engine; // its stack frames are not those of llc
  // Fills in the compilation's result, or its problem. The candidate has been awaited.
  void (*run)(const struct compiler *compiler, struct candidate *candidate,
              const struct compile_options *options, const struct cancel *cancel,
              struct compilation *compilation);
  // What -mcpu=help prints.
  char *(*help_gpus)(const struct compiler *compiler, enum tool tool, const char *triple);
};

// The kinds: engine_compiler.c and process_compiler.c; see also standby.h and warm_tool.h.
struct compiler compiler_in_engine(struct engine *engine);
// For candidates that the engine of another release makes.
struct compiler compiler_in_other_engine(struct engine *engine);
struct compiler compiler_of_binary(const char *binary, const char *version);
// A process of the real llc or opt behind a compiler; the compiler itself if none is installed.
struct compiler compiler_prefer_binary(const struct compiler *compiler,
                                       const struct command *command);

// Runs it, and reads the failure or the refusal from what it printed.
struct compilation compiler_run(const struct compiler *compiler, struct candidate *candidate,
                                const struct compile_options *options, const struct cancel *cancel);
// The path of the real llc or opt behind it; NULL if that is not installed.
char *compiler_program(const struct compiler *compiler, const struct command *command);
void compiler_list_gpus(const struct compiler *compiler, enum tool tool, const char *triple,
                        struct list *gpus);
// 19 for LLVM 19.1.7; 0 if it does not say.
int compiler_release(const struct compiler *compiler);
void compilation_free(struct compilation *compilation);
