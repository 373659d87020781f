#include "cli/install_paths.h"

#include "support/memory.h"

#include <libgen.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

struct install_paths install_paths_find(void) {
  FREED char *program = realpath("/proc/self/exe", NULL);
  const char *folder = program ? dirname(program) : ".";
  FREED char *index = xformat("%s/engines/index", folder);
  bool is_build_tree = access(index, F_OK) == 0;
  return (struct install_paths){
      xformat("%s/%s", folder, is_build_tree ? "engines" : INSTALLED_ENGINES),
      xformat("%s/%s", folder, is_build_tree ? "engines/oracles" : INSTALLED_ORACLES)};
}

void install_paths_free(struct install_paths *paths) {
  free(paths->engines);
  free(paths->oracles);
}
