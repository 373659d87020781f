#include "capture/touched_files.h"

#include <string.h>
#include <sys/inotify.h>
#include <unistd.h>

static struct stat status_of(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 ? status : (struct stat){0};
}

// Records the state of each file, and asks inotify to report the first opening of those that exist.
struct file_guard file_guard_start(const struct list *paths) {
  struct file_guard guard = {.inotify = -1};
  FOR_ITEMS(path, *paths) {
    struct guarded_file file = {.path = xstrdup(*path), .before = status_of(*path), .watch = -1};
    if (S_ISREG(file.before.st_mode)) {
      guard.inotify = guard.inotify < 0 ? inotify_init1(IN_CLOEXEC | IN_NONBLOCK) : guard.inotify;
      file.watch = inotify_add_watch(guard.inotify, *path, IN_OPEN | IN_ONESHOT);
    }
    ARRAY_PUSH(guard.files, file);
  }
  return guard;
}

// Whether the file was created, changed or read. The time of access reveals a reader on another
// machine, and any reader if inotify has run out of watches.
static bool has_changed(const struct guarded_file *file) {
  struct stat now = status_of(file->path);
  return S_ISREG(now.st_mode) &&
         (now.st_ino != file->before.st_ino ||
          memcmp(&now.st_ctim, &file->before.st_ctim, sizeof now.st_ctim) != 0 ||
          memcmp(&now.st_atim, &file->before.st_atim, sizeof now.st_atim) != 0);
}

struct list file_guard_finish(struct file_guard *guard) {
  struct list touched = {0};
  struct inotify_event event; // An event of a watched file has no name after it.
  while (guard->inotify >= 0 && read(guard->inotify, &event, sizeof event) == sizeof event)
    FOR_ITEMS(file, guard->files)
      if (file->watch == event.wd && event.mask & IN_OPEN)
        list_adopt_once(&touched, xstrdup(file->path));
  FOR_ITEMS(file, guard->files) {
    if (has_changed(file))
      list_adopt_once(&touched, xstrdup(file->path));
    free(file->path);
  }
  free(guard->files.items);
  if (guard->inotify >= 0)
    close(guard->inotify);
  return touched;
}
