#include "toolchain/servers.h"

#include "diagnostics/shown_failure.h"
#include "support/clock.h"
#include "toolchain/shortcuts.h"
#include "toolchain/standby.h"
#include "toolchain/warm_tool.h"

#include <inttypes.h>
#include <pthread.h>
#include <string.h>

// Once there are this many servers, starting another one ends those that have been idle for
// `stale_seconds`. Triage meets any number of commands, and needs a few servers for each input that
// is being reduced.
enum { PRUNE_FROM = 8 };
static const double stale_seconds = 5;

// A server is either a warm tool or a standby. Both pointers are NULL if a standby could not be set
// up.
struct server {
  char *key;
  struct warm_tool *warm;
  struct standby *standby;
  unsigned users;
  double last_used;
};

struct servers {
  const char *folder;
  pthread_mutex_t lock;
  ARRAY(struct server *) all;
  struct list flags_of_real_tool;
};

struct servers *servers_create(const char *folder) {
  struct servers *servers = xcalloc(1, sizeof *servers);
  *servers = (struct servers){folder, .lock = PTHREAD_MUTEX_INITIALIZER};
  return servers;
}

static void server_free(struct server **place) {
  warm_tool_free((*place)->warm);
  standby_free((*place)->standby);
  free((*place)->key);
  free(*place);
  *place = NULL;
}

void servers_free(struct servers *servers) {
  ARRAY_FREE(servers->all, server_free);
  list_free(&servers->flags_of_real_tool);
  free(servers);
}

// Returns the key under which the server for a run is kept. `kind` holds whatever the server is
// started with besides its arguments.
static char *key_of(const struct tool_run *run, const char *stop_after, const char *kind) {
  FREED_BY(list_free) struct list words = {0};
  tool_run_program(run, stop_after, &words);
  list_add(&words, kind);
  return list_join(&words, "\n");
}

static char *standby_key(const struct tool_run *run) {
  FREED char *kind = xformat("standby %u %" PRIu64, (unsigned)run->request->extent,
                             run->request->budget.memory_mb);
  return key_of(run, /*stop_after=*/"", kind);
}

// The caller of find_server() and add_server() holds the lock.
static struct server **find_server(const struct servers *servers, const char *key) {
  FOR_ITEMS(server, servers->all)
    if (strcmp((*server)->key, key) == 0)
      return server;
  return NULL;
}

// Adds an entry whose process the caller then starts. Stale servers are ended first.
static struct server *add_server(struct servers *servers, const char *key) {
  double now = clock_seconds();
  FOR_ITEMS(old, servers->all)
    if (servers->all.count >= PRUNE_FROM && !(*old)->users &&
        now - (*old)->last_used > stale_seconds)
      server_free(old);
  ARRAY_KEEP(old, servers->all, *old);
  struct server *server = xcalloc(1, sizeof *server);
  *server = (struct server){xstrdup(key), .last_used = now};
  ARRAY_PUSH(servers->all, server);
  return server;
}

void servers_prepare_run(struct servers *servers, const struct tool_run *run) {
  FREED char *key = standby_key(run);
  pthread_mutex_lock(&servers->lock);
  if (!find_server(servers, key))
    add_server(servers, key)->standby = standby_start(run);
  pthread_mutex_unlock(&servers->lock);
}

// Runs the module in the standby that waits for this run, which uses the standby up. The result is
// PROCESS_NOT_RUN if no standby could serve the run.
static struct process_result run_in_standby(struct servers *servers, const struct tool_run *run,
                                            const struct text *module,
                                            const struct cancel *cancel) {
  FREED char *key = standby_key(run);
  pthread_mutex_lock(&servers->lock);
  struct server **place = find_server(servers, key), *server = place ? *place : NULL;
  if (place)
    *place = servers->all.items[--servers->all.count];
  pthread_mutex_unlock(&servers->lock);
  struct process_result result = {.kind = PROCESS_NOT_RUN};
  if (server && server->standby)
    result = standby_run(server->standby, module, &run->request->budget, cancel);
  if (server)
    server_free(&server);
  return result;
}

// Returns the run's warm tool, which is started on first use. The caller must give it back.
static struct server *borrow_warm_tool(struct servers *servers, const struct tool_run *run,
                                       const char *preamble) {
  struct shortcuts shortcuts = shortcuts_for(run->request, run->command);
  FREED char *key = key_of(run, shortcuts.stop_after, preamble ? preamble : "warm");
  pthread_mutex_lock(&servers->lock);
  struct server **place = find_server(servers, key),
                *server = place ? *place : add_server(servers, key);
  if (!place)
    server->warm = warm_tool_start(run, shortcuts.stop_after, preamble, servers->folder);
  server->users++;
  pthread_mutex_unlock(&servers->lock);
  return server;
}

static void give_back(struct servers *servers, struct server *server) {
  pthread_mutex_lock(&servers->lock);
  server->users--;
  server->last_used = clock_seconds();
  pthread_mutex_unlock(&servers->lock);
}

static struct process_result fork_from(struct servers *servers, const struct tool_run *run,
                                       const char *preamble, const struct text *module,
                                       const struct cancel *cancel) {
  struct server *server = borrow_warm_tool(servers, run, preamble);
  struct process_result result = warm_tool_run(
      server->warm, run, shortcuts_for(run->request, run->command).stack_limit_kb, module, cancel);
  give_back(servers, server);
  return result;
}

// Runs the module in a fork of a warm tool, and after a preamble if that is possible. The result is
// PROCESS_NOT_RUN if the tool cannot act as a fork server.
static struct process_result run_in_warm_tool(struct servers *servers, const struct tool_run *run,
                                              const struct text *module,
                                              const struct cancel *cancel) {
  const char *preamble = command_form(run->command)->preamble;
  if (preamble && warm_tool_may_use_preamble(run, module)) {
    struct process_result result = fork_from(servers, run, preamble, module, cancel);
    // The preamble may not suit the target or the passes.
    if (result.kind != PROCESS_NOT_RUN || cancel_is_fired(cancel))
      return result;
    process_result_free(&result);
  } else if (preamble) {
    give_back(servers, borrow_warm_tool(servers, run, preamble)); // Later tests will need it.
  }
  return fork_from(servers, run, /*preamble=*/NULL, module, cancel);
}

void servers_run(struct servers *servers, const struct tool_run *run, const struct text *module,
                 const struct cancel *cancel, struct compilation *compilation) {
  const struct run_request *request = run->request;
  struct process_result *result = &compilation->result;
  // A warm tool pays only if many runs follow, and it was started with LLVM's symbolizer turned
  // off.
  bool may_fork =
      request->fidelity != RUN_REAL && request->repeats && request->extent != WITH_SYMBOLS;
  *result = may_fork ? run_in_warm_tool(servers, run, module, cancel)
                     : run_in_standby(servers, run, module, cancel);
  compilation->fidelity = may_fork ? request->fidelity : RUN_REAL;
  compilation->failure.is_from_library = false;
  // No server could take the run, so a new process does.
  if (result->kind == PROCESS_NOT_RUN) {
    process_result_free(result);
    *result = tool_run_cold(run, module, cancel);
    compilation->fidelity = RUN_REAL;
  }
  // clang words LLVM's errors differently, and the classification of failures expects llc's
  // wording.
  if (program_is_clang(run->tool) && result->diagnostics.length) {
    struct text respelled = diagnostics_as_llc_prints(result->diagnostics.data);
    text_free(&result->diagnostics);
    result->diagnostics = respelled;
  }
}

void servers_note_flag_of_real_tool(struct servers *servers, const char *flag) {
  pthread_mutex_lock(&servers->lock);
  list_adopt_once(&servers->flags_of_real_tool, xstrdup(flag));
  pthread_mutex_unlock(&servers->lock);
}

bool servers_library_lacks_flag(struct servers *servers, const struct list *flags) {
  bool lacks = false;
  pthread_mutex_lock(&servers->lock);
  FOR_ITEMS(flag, servers->flags_of_real_tool)
    lacks |= list_contains(flags, *flag);
  pthread_mutex_unlock(&servers->lock);
  return lacks;
}
