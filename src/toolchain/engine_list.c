#include "toolchain/engine_list.h"

#include "support/clock.h"
#include "support/file.h"
#include "toolchain/tool_info.h"

#include <signal.h>
#include <string.h>
#include <sys/stat.h>

// SIZE is that of a shared library, or "linked" where the engine is a program of its own.
enum { NAME, VERSION, PREFIX, TOOL_FOLDER, LIBRARY, SIZE, INDEX_FIELDS };
enum { MAX_ENGINES = 64, OLDEST_RELEASE = 14 };

static int compare_newest_first(const void *left, const void *right) {
  const struct engine *one = left, *other = right;
  int order = strverscmp(other->version, one->version);
  return order ? order : strcmp(one->name, other->name);
}

static void sort(struct engines *engines) {
  qsort(engines->items, engines->count, sizeof *engines->items, compare_newest_first);
}

// Takes the installation and the path.
static struct engine *append(struct engines *engines, struct installation *installation,
                             char *path) {
  struct engine *engine = &engines->items[engines->count++];
  engine_init(engine, installation, path);
  engine->shared_object = xformat("%s/engine.so", engines->folder);
  return engine;
}

static char *launcher_in(const struct engines *engines) {
  return xformat("%s/engine-launcher", engines->folder);
}

static void add_built(struct engines *engines, char *const *fields) {
  struct stat library;
  bool is_linked = strcmp(fields[SIZE], "linked") == 0;
  if (!is_linked && stat(fields[LIBRARY], &library) != 0)
    return;
  struct installation installation = {xstrdup(fields[PREFIX]), xstrdup(fields[TOOL_FOLDER]),
                                      xstrdup(fields[LIBRARY]), NULL};
  struct engine *engine = append(engines, &installation,
                                 is_linked ? xformat("%s/engine-%s", engines->folder, fields[NAME])
                                           : launcher_in(engines));
  engine->is_built_for = true;
  if (is_linked)
    replace_string(&engine->shared_object, NULL);
  if (is_linked || library.st_size == strtoll(fields[SIZE], NULL, 10))
    engine_set_version(engine, fields[VERSION], fields[NAME]);
}

bool engines_load(const char *folder, struct engines *engines, char **error) {
  *engines =
      (struct engines){xcalloc(MAX_ENGINES, sizeof *engines->items), .folder = xstrdup(folder)};
  FREED char *path = xformat("%s/index", folder);
  FREED_BY(text_free) struct text index = {0};
  bool ok = file_read(path, 1 << 20, &index, error);
  FREED_BY(list_free) struct list lines = list_split(ok ? index.data : "", "\n");
  for (size_t i = 0; i < lines.count && engines->count < MAX_ENGINES; i++) {
    FREED_BY(list_free) struct list fields = list_split(lines.items[i], "\t");
    if (fields.count == INDEX_FIELDS)
      add_built(engines, fields.items);
  }
  return ok;
}

void engines_free(struct engines *engines) {
  engines_continue(engines);
  for (size_t i = 0; i < engines->count; i++)
    engine_hang_up(&engines->items[i]);
  while (engines->count)
    engine_free(&engines->items[--engines->count]);
  free(engines->items);
  free(engines->folder);
  list_free(&engines->passed_over);
}

void engines_continue(void *context) {
  const struct engines *engines = context;
  for (size_t i = 0; i < engines->count; i++) {
    pid_t group = engines->items[i].process;
    if (group)
      kill(-group, SIGCONT);
  }
}

void engines_add(struct engines *engines, struct installation *installation) {
  FREED char *lead = xformat("%s ", installation->library);
  bool is_known =
      engines->count == MAX_ENGINES || engines_find_library(engines, installation->library);
  for (size_t i = 0; i < engines->passed_over.count; i++)
    is_known |= starts_with(engines->passed_over.items[i], lead);
  if (is_known)
    installation_free(installation);
  else
    engine_wake(append(engines, installation,
                       installation->host ? xstrdup(installation->host) : launcher_in(engines)));
}

static char *unique_name(const struct engines *engines, const char *version) {
  char *name = xstrdup(version);
  for (size_t i = 0, copies = 1; i < engines->count; i++) {
    if (engines->items[i].name && strcmp(engines->items[i].name, name) == 0) {
      replace_string(&name, xformat("%s-%zu", version, ++copies));
      i = SIZE_MAX; // and look again from the first
    }
  }
  return name;
}

// Why the engine is no use, or NULL.
static char *await_self_test(struct engines *engines, struct engine *engine, struct job *job,
                             const struct cancel *cancel) {
  const double patience_seconds = 60; // an unoptimized library on a slow disk
  struct reply reply;
  FREED_BY(text_free) struct text output = {0};
  FREED_BY(problem_free) struct problem problem = {0};
  if (!job_expect(job, REPLY_ENDED, clock_seconds() + patience_seconds, cancel, &reply, &output,
                  &problem))
    return problem.kind == PROBLEM_NOT_RUN
               ? engine_complaint(engine)
               : xformat("fails the engine's self-test: %.*s", (int)strcspn(problem.text, "\n"),
                         problem.text);
  if (reply.ended.kind != PROCESS_EXITED || reply.ended.code)
    return xstrdup("crashes in the engine's self-test");
  FREED char *version = tool_info_read_version(output.data), *name = unique_name(engines, version);
  if (strtol(version, NULL, 10) < OLDEST_RELEASE)
    return xformat("is of LLVM %s, and %d is the oldest that serves", version, OLDEST_RELEASE);
  engine_set_version(engine, version, name);
  return NULL;
}

void engines_test_new(struct engines *engines, const struct cancel *cancel) {
  struct job jobs[MAX_ENGINES] = {0};
  for (size_t i = 0; i < engines->count; i++)
    if (!engines->items[i].version)
      engine_start_self_test(&engines->items[i], &jobs[i]);
  for (size_t i = 0; i < engines->count; i++) {
    struct engine *engine = &engines->items[i];
    FREED char *fault = jobs[i].is_open ? await_self_test(engines, engine, &jobs[i], cancel) : NULL;
    if (fault)
      list_adopt(&engines->passed_over,
                 xformat("%s is passed over: it %s", engine->installation.library, fault));
    job_close(&jobs[i]);
  }
  for (size_t i = engines->count; i--;) {
    if (!engines->items[i].version) {
      engine_free(&engines->items[i]);
      engines->items[i] = engines->items[--engines->count];
    }
  }
  sort(engines);
}

struct engine *engines_find(const struct engines *engines, const char *wanted) {
  for (size_t i = 0; i < engines->count; i++)
    if (engine_matches(&engines->items[i], wanted))
      return &engines->items[i];
  return NULL;
}

struct engine *engines_find_library(const struct engines *engines, const char *library) {
  for (size_t i = 0; i < engines->count; i++)
    if (file_same(engines->items[i].installation.library, library))
      return &engines->items[i];
  return NULL;
}
