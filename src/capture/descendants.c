#include "capture/descendants.h"

#include "support/file.h"
#include "support/list.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// In /proc/PID/stat, the fields follow the program's name, which stands in brackets and may itself
// hold a bracket.
static bool read_process(const char *id, struct descendant *process) {
  enum { PARENT = 1, USER_TICKS = 11, SYSTEM_TICKS = 12 };
  FREED char *path = xformat("/proc/%s/stat", id), *error = NULL;
  FREED_BY(text_free) struct text status = {0};
  const char *bracket =
      *id >= '1' && *id <= '9' && file_read(path, SIZE_MAX, &status, &error) && status.data
          ? strrchr(status.data, ')')
          : NULL;
  FREED_BY(list_free) struct list fields = list_split(bracket ? bracket + 1 : "", " ");
  if (fields.count <= SYSTEM_TICKS)
    return false;
  double ticks = strtod(fields.items[USER_TICKS], NULL) + strtod(fields.items[SYSTEM_TICKS], NULL);
  *process = (struct descendant){(pid_t)strtol(id, NULL, 10),
                                 (pid_t)strtol(fields.items[PARENT], NULL, 10),
                                 ticks / (double)sysconf(_SC_CLK_TCK)};
  return true;
}

struct descendants descendants_list(void) {
  FREED_ITEMS struct descendants all = {0};
  DIR *listing = opendir("/proc");
  struct descendant process;
  for (const struct dirent *entry; listing && (entry = readdir(listing));)
    if (read_process(entry->d_name, &process))
      ARRAY_PUSH(all, process);
  if (listing)
    closedir(listing);
  struct descendants found = {0};
  for (size_t next = 0; next <= found.count; next++) {
    pid_t parent = next ? found.items[next - 1].id : getpid();
    FOR_ITEMS(child, all)
      if (child->parent == parent)
        ARRAY_PUSH(found, *child);
  }
  return found;
}
