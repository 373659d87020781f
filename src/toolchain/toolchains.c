#include "toolchain/toolchains.h"

#include "support/clock.h"
#include "support/file.h"
#include "syntax/releases.h"
#include "toolchain/dispatch.h"
#include "toolchain/release.h"
#include "toolchain/servers.h"
#include "toolchain/tool_info.h"

#include <signal.h>
#include <string.h>
#include <sys/stat.h>

// The fields of a line of the index, which is the list of releases that the build writes. SIZE is
// the size of the shared library, or "linked" if the engine is a program of its own.
enum { NAME, VERSION, PREFIX, TOOL_FOLDER, LIBRARY, SIZE, INDEX_FIELDS };
enum { MAX_RELEASES = 64 };

static struct toolchain *toolchain_create(const struct toolchains *all) {
  struct toolchain *toolchain = xcalloc(1, sizeof *toolchain);
  toolchain->compile = dispatch_compile;
  toolchain->servers = servers_create(all->folder);
  return toolchain;
}

static void set_version(struct toolchain *toolchain, const char *version, const char *name) {
  toolchain->version = xstrdup(version);
  toolchain->name = xstrdup(name);
  toolchain->release = (int)strtol(version, NULL, 10);
  if (toolchain->engine)
    toolchain->engine->name = toolchain->name;
}

static void toolchain_free(struct toolchain **place) {
  struct toolchain *toolchain = *place;
  servers_free(toolchain->servers);
  if (toolchain->engine)
    engine_free(toolchain->engine);
  free((char *)toolchain->name);
  free((char *)toolchain->version);
  free(toolchain->program);
  free(toolchain);
}

// Adds a release that has no name yet. The release takes ownership of the installation and of the
// path of the engine's program.
static struct toolchain *add_release(struct toolchains *all, struct installation *installation,
                                     char *path) {
  struct toolchain *release = toolchain_create(all);
  release->library = release;
  release->engine = engine_create(installation, path);
  release->engine->shared_object = xformat("%s/engine.so", all->folder);
  release->installation = &release->engine->installation;
  pthread_mutex_lock(&all->lock);
  ARRAY_PUSH(*all, release);
  pthread_mutex_unlock(&all->lock);
  return release;
}

static char *launcher_in(const struct toolchains *all) {
  return xformat("%s/engine-launcher", all->folder);
}

// Adds the release of one line of the index, unless its library is gone. If the library's size has
// changed, the release stays without a name, so that toolchains_test_new() tests it.
static void add_indexed_release(struct toolchains *all, char *const *fields) {
  struct stat library;
  bool is_linked = strcmp(fields[SIZE], "linked") == 0;
  if (!is_linked && stat(fields[LIBRARY], &library) != 0)
    return;
  struct installation installation = {xstrdup(fields[PREFIX]), xstrdup(fields[TOOL_FOLDER]),
                                      xstrdup(fields[LIBRARY]), .host = NULL};
  struct toolchain *release = add_release(
      all, &installation,
      is_linked ? xformat("%s/engine-%s", all->folder, fields[NAME]) : launcher_in(all));
  release->is_built_for = true;
  if (is_linked)
    replace_string(&release->engine->shared_object, NULL);
  if (is_linked || library.st_size == strtoll(fields[SIZE], NULL, 10))
    set_version(release, fields[VERSION], fields[NAME]);
}

bool toolchains_load(const char *folder, struct toolchains *toolchains, char **error) {
  *toolchains = (struct toolchains){.folder = xstrdup(folder), .lock = PTHREAD_MUTEX_INITIALIZER};
  FREED char *path = xformat("%s/index", folder);
  FREED_BY(text_free) struct text index = {0};
  bool ok = file_read(path, 1 << 20, &index, error);
  FREED_BY(list_free) struct list lines = list_split(ok ? index.data : "", "\n");
  for (size_t i = 0; i < lines.count && toolchains->count < MAX_RELEASES; i++) {
    FREED_BY(list_free) struct list fields = list_split(lines.items[i], "\t");
    if (fields.count == INDEX_FIELDS)
      add_indexed_release(toolchains, fields.items);
  }
  return ok;
}

// All engines are told to end before any is waited for, so that they end side by side.
void toolchains_free(struct toolchains *toolchains) {
  // A process that a signal has stopped would not notice the hang-up, so it is continued first.
  toolchains_continue(toolchains);
  FOR_ITEMS(release, *toolchains)
    engine_hang_up((*release)->engine);
  ARRAY_FREE(toolchains->programs, toolchain_free);
  ARRAY_FREE(*toolchains, toolchain_free);
  free(toolchains->numbered.items);
  free(toolchains->folder);
  list_free(&toolchains->passed_over);
}

void toolchains_continue(void *toolchains) {
  struct toolchains *all = toolchains;
  pthread_mutex_lock(&all->lock);
  FOR_ITEMS(release, *all) {
    pid_t group = (*release)->engine->process;
    if (group)
      kill(-group, SIGCONT);
  }
  pthread_mutex_unlock(&all->lock);
}

void toolchains_add(struct toolchains *toolchains, struct installation *installation) {
  // A library that has failed the self-test is not tried again. Its message in `passed_over` starts
  // with its path.
  FREED char *lead = xformat("%s ", installation->library);
  bool is_known = toolchains->count == MAX_RELEASES ||
                  toolchains_find_library(toolchains, installation->library);
  FOR_ITEMS(sentence, toolchains->passed_over)
    is_known |= starts_with(*sentence, lead);
  if (is_known)
    installation_free(installation);
  else
    release_start_loading(
        add_release(toolchains, installation,
                    installation->host ? xstrdup(installation->host) : launcher_in(toolchains)));
}

static bool is_name_taken(const struct toolchains *all, const char *name) {
  FOR_ITEMS(release, *all)
    if ((*release)->name && strcmp((*release)->name, name) == 0)
      return true;
  return false;
}

static char *unique_name(const struct toolchains *all, const char *version) {
  char *name = xstrdup(version);
  for (size_t copies = 2; is_name_taken(all, name); copies++)
    replace_string(&name, xformat("%s-%zu", version, copies));
  return name;
}

// Waits for the self-test. If the release passes, names it and returns NULL. Otherwise returns why
// the release cannot be used.
static char *await_self_test(const struct toolchains *all, struct toolchain *release,
                             struct job *job, const struct cancel *cancel) {
  const double patience_seconds = 60; // An unoptimized library on a slow disk loads in this time.
  struct reply reply;
  FREED_BY(text_free) struct text output = {0};
  FREED_BY(problem_free) struct problem problem = {0};
  if (!job_expect(job, REPLY_ENDED, clock_seconds() + patience_seconds, cancel, &reply, &output,
                  &problem))
    return problem.kind == PROBLEM_NOT_RUN
               ? engine_describe_load_error(release->engine)
               : xformat("fails the engine's self-test: %.*s", (int)strcspn(problem.text, "\n"),
                         problem.text);
  if (reply.ended.kind != PROCESS_EXITED || reply.ended.code)
    return xstrdup("crashes in the engine's self-test");
  FREED char *version = tool_info_read_version(output.data), *name = unique_name(all, version);
  if (strtol(version, NULL, 10) < OLDEST_RELEASE)
    return xformat("is of LLVM %s, and amdgpu-reduce needs %d or later", version, OLDEST_RELEASE);
  set_version(release, version, name);
  return NULL;
}

static int compare_newest_first(const void *left, const void *right) {
  const struct toolchain *one = *(struct toolchain *const *)left,
                         *other = *(struct toolchain *const *)right;
  int order = strverscmp(other->version, one->version);
  return order ? order : strcmp(one->name, other->name);
}

void toolchains_test_new(struct toolchains *toolchains, const struct cancel *cancel) {
  // A release without a version is new. All self-tests start before any is awaited, so that the
  // libraries load side by side.
  struct job jobs[MAX_RELEASES] = {0};
  for (size_t i = 0; i < toolchains->count; i++)
    if (!toolchains->items[i]->version)
      engine_start_self_test(toolchains->items[i]->engine, &jobs[i]);
  for (size_t i = 0; i < toolchains->count; i++) {
    struct toolchain *release = toolchains->items[i];
    FREED char *rejection =
        jobs[i].is_open ? await_self_test(toolchains, release, &jobs[i], cancel) : NULL;
    if (rejection)
      list_adopt(&toolchains->passed_over,
                 xformat("%s cannot be used: it %s", release->installation->library, rejection));
    job_close(&jobs[i]);
  }
  pthread_mutex_lock(&toolchains->lock);
  // A release that still has no version has failed its test, and is dropped.
  for (size_t i = toolchains->count; i--;) {
    if (!toolchains->items[i]->version) {
      toolchain_free(&toolchains->items[i]);
      toolchains->items[i] = toolchains->items[--toolchains->count];
    }
  }
  ARRAY_SORT(*toolchains, compare_newest_first);
  pthread_mutex_unlock(&toolchains->lock);
}

static int compare_oldest_first(const void *left, const void *right) {
  return -compare_newest_first(left, right);
}

struct releases toolchains_oldest_first(const struct toolchains *toolchains) {
  struct releases releases = {0};
  FOR_ITEMS(release, *toolchains)
    ARRAY_PUSH(releases, *release);
  FOR_ITEMS(program, toolchains->numbered)
    ARRAY_PUSH(releases, *program);
  ARRAY_SORT(releases, compare_oldest_first);
  return releases;
}

struct toolchain *toolchains_find(const struct toolchains *toolchains, const char *wanted) {
  FOR_ITEMS(release, *toolchains)
    if ((*release)->name && release_matches(*release, wanted))
      return *release;
  return NULL;
}

struct toolchain *toolchains_find_library(const struct toolchains *toolchains,
                                          const char *library) {
  FOR_ITEMS(release, *toolchains)
    if (file_same((*release)->installation->library, library))
      return *release;
  return NULL;
}

struct toolchain *toolchains_of_program(struct toolchains *toolchains, const char *path,
                                        const char *version, struct toolchain *library) {
  struct toolchain *found = NULL;
  pthread_mutex_lock(&toolchains->lock);
  FOR_ITEMS(program, toolchains->programs)
    if (strcmp((*program)->program, path) == 0 && (*program)->library == library)
      found = *program;
  if (!found) {
    found = toolchain_create(toolchains);
    found->program = xstrdup(path);
    found->library = library;
    set_version(found, version, library ? library->name : version);
    ARRAY_PUSH(toolchains->programs, found);
  }
  pthread_mutex_unlock(&toolchains->lock);
  return found;
}
