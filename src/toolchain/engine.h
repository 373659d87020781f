// The driver's handle on the engine of one LLVM release. The engine is the code that calls LLVM,
// and it runs in processes of its own. Its root process loads LLVM once, and all other processes of
// the engine are forked from the root; see protocol/messages.h.
#pragma once

#include "toolchain/installation.h"
#include "toolchain/job.h"

#include <pthread.h>
#include <sys/types.h>

struct engine {
  const char *name; // The name of the engine's release, which owns the string.
  struct installation installation;
  // The program that runs the engine: the launcher, the installation's own llc or opt (the host),
  // or an engine that is linked to LLVM.
  char *path;
  // The engine as a library for the launcher or the host to load, or NULL for a linked engine.
  char *shared_object;
  // Whether jobs fork from the warm server. Set this before the first job if many modules will
  // come.
  bool stays_warm;

  pthread_mutex_t lock;
  _Atomic pid_t process;
  int complaints; // The root's standard error, or -1 until the root has been started.
  // The error number of the last attempt to spawn the root, or 0.
  int spawn_error;
  // The warm server is a child of the root that has already compiled a function.
  struct fork_server root, warm;
  struct idle_children idle;
};

// Creates an engine without starting it. The engine takes ownership of the installation and the
// path.
struct engine *engine_create(struct installation *installation, char *path);
// Tells the engine's processes to end, and does not wait for them. Close all jobs and servers of
// the engine first.
void engine_hang_up(struct engine *engine);
void engine_free(struct engine *engine);

// Returns why the engine's program does not exist, or NULL if it exists.
char *engine_describe_absence(const struct engine *engine);
// Returns why a job got no reply: the engine is missing, does not start, or has died.
char *engine_describe_missing_reply(struct engine *engine);

// Returns why an engine that has never run does not start. The text continues a sentence whose
// subject is the LLVM library, as in "cannot be loaded".
char *engine_describe_load_error(struct engine *engine);
// Starts loading LLVM, without waiting for it.
void engine_start(struct engine *engine);
// Starts a job that runs the engine's self-test; see MESSAGE_SELF_TEST.
void engine_start_self_test(struct engine *engine, struct job *job);
// What a child is told before it reads a module.
struct engine_setup {
  struct engine *engine;
  struct configure_message configure;
  const struct list *flags;
};

enum child_use { CHILD_FRESH, CHILD_REUSED };

// Starts a job in a child of the engine, and sends the child the setup and the messages. A child is
// reused only if it has parsed the same global LLVM options. An engine that has died is started
// again. Any thread may call this function.
void engine_start_job(const struct engine_setup *setup, enum child_use use,
                      const struct message *messages, size_t count, struct job *job);
// Forks a child of `server` that compiles a small function and then becomes a server itself, so
// that its children find LLVM's tables built. The function does not wait: calls queue in the new
// server's socket until it is ready.
struct fork_server engine_warm_up(const struct fork_server *server, const char *triple,
                                  const char *gpu);
// Returns what -mcpu=help prints.
char *engine_help_gpus(struct engine *engine, enum tool tool, const char *triple);
