// This library is preloaded into a compiler or linker that the driver runs a second time, to get at
// its module. Such a job writes maps, remarks, traces and ThinLTO's temporary files wherever its
// flags and inputs say, and none of that may land among the user's files.
//
// CONFINE_VARIABLE names a folder. A file that the job writes elsewhere goes into that folder under
// a flat name, and nothing outside the folder is renamed or removed. If the variable is empty, such
// files exist only in memory.
#include "protocol/capture.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define INTERPOSED __attribute__((visibility("default")))

static const char *own_folder(void) {
  const char *folder = getenv(CONFINE_VARIABLE);
  return folder ? folder : "";
}

static bool is_allowed(const char *path) {
  size_t length = strlen(own_folder());
  return (length && strncmp(path, own_folder(), length) == 0 && path[length] == '/') ||
         strcmp(path, "/dev/null") == 0;
}

// Returns the path that the job uses in place of `path`. The flat name consists of a hash of the
// path's folder and the end of the file's own name.
static const char *confine(const char *path, char confined[PATH_MAX]) {
  enum { MAX_NAME_BYTES = 200 };
  if (is_allowed(path))
    return path;
  const char *name = basename(path);
  name += strlen(name) > MAX_NAME_BYTES ? strlen(name) - MAX_NAME_BYTES : 0;
  uint32_t hash = 0;
  for (const char *at = path; at < name; at++)
    hash = hash * 31 + (unsigned char)*at;
  snprintf(confined, PATH_MAX, "%s/%08" PRIx32 "-%s", own_folder(), hash, name);
  return confined;
}

// Opens a file for the job. A file that is only read is opened where it is.
static int open_confined(const char *path, int flags, va_list rest) {
  char confined[PATH_MAX];
  mode_t mode = flags & O_CREAT ? va_arg(rest, mode_t) : 0;
  if (is_allowed(path) || ((flags & O_ACCMODE) == O_RDONLY && !(flags & O_CREAT)))
    return openat(AT_FDCWD, path, flags, mode);
  return *own_folder() ? openat(AT_FDCWD, confine(path, confined), flags, mode)
                       : memfd_create("discarded", MFD_CLOEXEC);
}

// glibc's headers may rename open() to open64(), so the symbols are named outright.
INTERPOSED int confined_open(const char *path, int flags, ...) __asm__("open");
int confined_open(const char *path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  int descriptor = open_confined(path, flags, rest);
  va_end(rest);
  return descriptor;
}

INTERPOSED int confined_open64(const char *path, int flags, ...) __asm__("open64")
    __attribute__((alias("open")));

// This function and the two below report success for files outside the folder, so that the job goes
// on as if it had changed them.
INTERPOSED int rename(const char *from, const char *to) {
  char confined_from[PATH_MAX], confined_to[PATH_MAX];
  if (*own_folder())
    renameat(AT_FDCWD, confine(from, confined_from), AT_FDCWD, confine(to, confined_to));
  return 0;
}

INTERPOSED int unlink(const char *path) {
  return is_allowed(path) ? unlinkat(AT_FDCWD, path, 0) : 0;
}

INTERPOSED int remove(const char *path) {
  return is_allowed(path) && unlinkat(AT_FDCWD, path, 0) != 0
             ? unlinkat(AT_FDCWD, path, AT_REMOVEDIR)
             : 0;
}
