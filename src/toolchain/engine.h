// The engine on one LLVM, and its root process.
#pragma once

#include "toolchain/installation.h"
#include "toolchain/job.h"

#include <pthread.h>
#include <sys/types.h>

struct engine {
  char *name;    // its version, made unique: "19.1.7", "22.1.8-2"
  char *version; // "19.1.7"
  int release;   // 19
  struct installation installation;
  char *path;          // of the program that runs: the launcher, a host, or one linked to LLVM
  char *shared_object; // the engine for the first two to load; else NULL
  bool is_built_for;   // the build has met this LLVM
  bool stays_warm;     // set before its first job, where many modules will pass through

  pthread_mutex_t lock;
  _Atomic pid_t process;
  int complaints; // its standard error, once it has been started
  int spawn_error;
  struct fork_server root, warm;
  struct idle_children idle;
};

// Takes the installation and the path.
void engine_init(struct engine *engine, struct installation *installation, char *path);
void engine_set_version(struct engine *engine, const char *version, const char *name);
// Tells its processes to end, without waiting. Close all its jobs and servers first.
void engine_hang_up(struct engine *engine);
void engine_free(struct engine *engine);

// Whether --llvm's argument means this engine: a release, a name, the start of one, or a prefix.
bool engine_matches(const struct engine *engine, const char *wanted);
// The release's own llc or opt, or NULL if that is not installed.
char *engine_tool(const struct engine *engine, const char *name);
bool engine_is_stale(const struct engine *engine);
// Why its program is not there, or NULL if it is.
char *engine_absence(const struct engine *engine);
// Why a job had no answer: the engine is absent, does not start, or died.
char *engine_explain_silence(struct engine *engine);

// The same for one that has never run, as the rest of a sentence about its library.
char *engine_complaint(struct engine *engine);
// Starts loading LLVM, without waiting for it.
void engine_wake(struct engine *engine);
// See MESSAGE_SELF_TEST.
void engine_start_self_test(struct engine *engine, struct job *job);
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
