// Where the engines and the named oracles are: beside the program in a build tree, or else where
// `make install` puts them, relative to the program so that an installation can be moved.
#pragma once

struct home {
  char *engines, *oracles;
};

struct home home_find(void);
void home_free(struct home *home);
