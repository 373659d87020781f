// Finds out which of the given files a command reads or writes, so that no result overwrites them.
#pragma once

#include "support/list.h"
#include "support/memory.h"

#include <sys/stat.h>

struct guarded_file {
  char *path;
  struct stat before; // This is all zeros if the file did not exist.
  int watch;          // The file's watch descriptor in inotify, or -1.
};

struct file_guard {
  int inotify;
  ARRAY(struct guarded_file) files;
};

// Call this before the command starts. The files need not exist.
struct file_guard file_guard_start(const struct list *paths);
// Ends the guard, and returns the regular files that any process has opened or made meanwhile.
struct list file_guard_finish(struct file_guard *guard);
