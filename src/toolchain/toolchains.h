// The registry of all toolchains of this process: the releases that configure found or that were
// discovered at run time, and the programs that the user or a failing build has named.
#pragma once

#include "toolchain/toolchain.h"

struct toolchains {
  // The releases, newest first. No other thread may walk this list while releases are added.
  struct toolchain **items;
  size_t count;
  char *folder;            // The folder of the engine's programs.
  struct list passed_over; // A message for each library that cannot be used, saying why.

  pthread_mutex_t lock;
  ARRAY(struct toolchain *) programs;
  // These programs count as releases too. Each is an llc-N in PATH for which no engine serves, as
  // it is linked statically or is a script.
  ARRAY(struct toolchain *) numbered;
  bool has_all; // discover_all() has run.
};

// A list that borrows its toolchains. The caller frees the items.
struct releases {
  struct toolchain **items;
  size_t count;
};

// Reads the index of releases that the build wrote into the folder. An LLVM that has been removed
// since is left out. An LLVM that has changed counts as new, so call toolchains_test_new() next.
bool toolchains_load(const char *folder, struct toolchains *toolchains, char **error);
// Ends every process of every toolchain, and waits for them. Free all editors first.
void toolchains_free(struct toolchains *toolchains);
// Sends SIGCONT to the processes of all engines, so that no write to a stopped process blocks for
// ever. The argument is a struct toolchains.
void toolchains_continue(void *toolchains);

// Takes ownership of the installation. Unless its library is known already, the installation
// becomes a release, whose engine starts to load LLVM. The release has no name until
// toolchains_test_new() has run.
void toolchains_add(struct toolchains *toolchains, struct installation *installation);
// Runs the engine's self-test on each new release, and passes over the releases that fail it.
void toolchains_test_new(struct toolchains *toolchains, const struct cancel *cancel);

// Returns the releases together with the numbered programs, oldest first.
struct releases toolchains_oldest_first(const struct toolchains *toolchains);
// Returns the newest release that matches, or NULL; see release_matches().
struct toolchain *toolchains_find(const struct toolchains *toolchains, const char *wanted);
struct toolchain *toolchains_find_library(const struct toolchains *toolchains, const char *library);
// Returns the toolchain for a program, and creates it on first use. `library` is the release that
// may compile in the program's place, or NULL. Any thread may call this function.
struct toolchain *toolchains_of_program(struct toolchains *toolchains, const char *path,
                                        const char *version, struct toolchain *library);
