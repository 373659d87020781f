#include "toolchain/release.h"

#include "support/file.h"

#include <sys/stat.h>
#include <unistd.h>

bool release_matches(const struct toolchain *release, const char *wanted) {
  const char *rest = after_prefix(release->name, wanted);
  return (rest && (!*rest || *rest == '.')) || file_same(release->installation->prefix, wanted);
}

char *release_tool(const struct toolchain *release, const char *name) {
  return installation_tool(release->installation, name);
}

char *release_describe_absence(const struct toolchain *release) {
  return engine_describe_absence(release->engine);
}

bool release_is_usable(const struct toolchain *release) {
  return !release->engine || access(release->engine->path, X_OK) == 0;
}

// Only a linked engine, which has no shared object, holds a copy of LLVM that can grow stale.
bool release_is_stale(const struct toolchain *release) {
  const struct engine *engine = release->engine;
  struct stat built, library;
  return engine && !engine->shared_object && stat(engine->path, &built) == 0 &&
         stat(engine->installation.library, &library) == 0 && library.st_mtime > built.st_mtime;
}

const char *release_code_file(const struct toolchain *release) {
  const struct engine *engine = release->engine;
  return engine->shared_object ? engine->installation.library : engine->path;
}

void release_start_loading(struct toolchain *release) {
  engine_start(release->engine);
}

void release_expect_many_modules(struct toolchain *release) {
  pthread_mutex_lock(&release->engine->lock);
  release->engine->stays_warm = true;
  pthread_mutex_unlock(&release->engine->lock);
}
