// Where the engines and the named oracles are: beside the program in a build tree, or else where
// `make install` puts them, relative to the program so that an installation can be moved.
#pragma once

struct install_paths {
  char *engines, *oracles;
};

struct install_paths install_paths_find(void);
void install_paths_free(struct install_paths *paths);
