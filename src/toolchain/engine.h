// The engines that this build has, one for each LLVM, and their root processes.
#pragma once

#include "toolchain/job.h"

#include <pthread.h>
#include <sys/types.h>

struct engine {
  char *name;    // its version, made unique: "19.1.7", "22.1.8-2"
  char *version; // "19.1.7"
  int release;   // 19
  char *prefix, *tool_folder, *library;
  char *path;
  bool stays_warm; // set before its first job, where many modules will pass through

  pthread_mutex_t lock;
  _Atomic pid_t process;
  int complaints; // its standard error, once it has been started
  int spawn_error;
  struct fork_server root, warm;
  struct idle_children idle;
};

struct engines {
  struct engine *items; // newest first
  size_t count;
};

// Reads the index that the build wrote beside the engines.
bool engines_load(const char *folder, struct engines *engines, char **error);
// When it returns, every process of every engine is gone. Close all jobs and servers first.
void engines_free(struct engines *engines);

// Lets any of their processes that was stopped go on, so that no write to it waits for ever.
void engines_continue(void *engines);
// Whether --llvm's argument means this engine: a release, a name, the start of one, or a prefix.
bool engine_matches(const struct engine *engine, const char *wanted);
// The release's own llc or opt, or NULL if that is not installed.
char *engine_tool(const struct engine *engine, const char *name);
bool engine_is_stale(const struct engine *engine);
// Why its program is not there, or NULL if it is.
char *engine_absence(const struct engine *engine);
// Why a job had no answer: the engine is absent, does not start, or died.
char *engine_explain_silence(struct engine *engine);

// Starts loading LLVM, without waiting for it.
void engine_wake(struct engine *engine);
// What a child is told before it reads a module.
struct engine_setup {
  struct engine *engine;
  struct configure_message configure;
  const struct list *flags;
};

enum child_use { CHILD_FRESH, CHILD_REUSED };

// Sends the setup and the messages to a child. A reused one has had the same LLVM options. Safe in
// any thread; an engine that died is started again.
void engine_start_job(const struct engine_setup *setup, enum child_use use,
                      const struct message *messages, size_t count, struct job *job);
// A server below this one that has compiled a function. Calls wait in its socket until it serves.
struct fork_server engine_warm_up(const struct fork_server *server, const char *triple,
                                  const char *gpu);
