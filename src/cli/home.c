#include "cli/home.h"

#include "support/memory.h"

#include <libgen.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

struct home home_find(void) {
  char *program = realpath("/proc/self/exe", NULL);
  const char *folder = program ? dirname(program) : ".";
  char *index = xformat("%s/engines/index", folder);
  bool is_build_tree = access(index, F_OK) == 0;
  struct home home = {
      xformat("%s/%s", folder, is_build_tree ? "engines" : INSTALLED_ENGINES),
      xformat("%s/%s", folder, is_build_tree ? "engines/oracles" : INSTALLED_ORACLES)};
  free(index);
  free(program);
  return home;
}

void home_free(struct home *home) {
  free(home->engines);
  free(home->oracles);
}
