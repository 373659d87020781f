// Finds the folders of the engines and of the named oracles. In a build tree they are beside the
// program. Otherwise they are where `make install` puts them, relative to the program so that an
// installation can be moved.
#pragma once

struct install_paths {
  char *engines, *oracles;
};

struct install_paths install_paths_find(void);
void install_paths_free(struct install_paths *paths);
